// The cards that say whether payments are healthy: the newest minutes, and the two rates.

import {code, empty, figure, plainFigure, totalOf} from './card.js';
import {verdict} from './drivers.js';
import {MINUTE, count, counted, dayAndTime, duration, clock, seconds, share} from './format.js';
import {html, nothing} from './lit/lit-html.js';
import {linesOf, perStep, timeChart} from './time-chart.js';

/** The columns and words of the orders' rate, and of the attempts'. */
export const RATES = {
  orders: {
    input: 'orders',
    card: 'pay-rate',
    all: 'orders',
    good: 'paid_orders',
    rate: 'pay_rate',
    label: 'Pay rate',
    colour: 'paid',
    noun: 'order',
  },
  payments: {
    input: 'payments',
    card: 'success-rate',
    all: 'attempts',
    good: 'succeeded',
    rate: 'success_rate',
    label: 'Success rate',
    colour: 'success',
    noun: 'attempt',
  },
};

export function nothingIn({address}, noun) {
  return empty(
    `No ${noun} ${address.filters.length ? 'passes the filters' : 'is stored'} in this period.`,
  );
}

function fraction({good, all}, total, suffix) {
  return html`${plainFigure(total, good + suffix, count)} of
  ${plainFigure(total, all + suffix, count)}`;
}

function rateBody(rate, rows, shown) {
  const total = totalOf(rows);
  if (!total?.[rate.all]) {
    return nothingIn(shown, rate.noun);
  }
  return html`<p class="figure">
      <b class=${rate.colour}>${figure(total, rate.rate, share)}</b>
      <span
        >${fraction(rate, total, '')}
        ${rate.all}${shown.address.isCompared ? html`, was ${fraction(rate, total, '_week_before')}` : nothing}</span
      >
    </p>
    <p class="verdict">${verdict(rate, shown)}</p>
    ${timeChart(rate.label, rows, linesOf(rows, rate.rate, {label: rate.label, colour: rate.colour, spell: share}), shown)}`;
}

export const payRate = {
  id: 'pay-rate',
  input: 'orders',
  width: 6,
  request: () => ({card: 'pay-rate'}),
  title: ({view}) => `Orders paid within ${duration(view.windowMillis)}`,
  aside: perStep,
  body: ({rows}, shown) => rateBody(RATES.orders, rows, shown),
};

function coverage({blindBlocks, gap}) {
  return [
    blindBlocks.length
      ? html`<p class="aside">
          The rate is too high, since ${blindBlocks.join(', ')} has no ${code('failed-when')}.
        </p>`
      : nothing,
    gap
      ? html`<p class="aside">
          Time that was stored under another ${code('failed-when')}, or none, is left out.
        </p>`
      : nothing,
  ];
}

export const successRate = {
  id: 'success-rate',
  input: 'payments',
  width: 6,
  request: () => ({card: 'success-rate'}),
  title: () => 'Attempts that succeeded',
  aside: shown => (shown.view.failures.configured ? perStep(shown) : nothing),
  body: ({rows}, shown) =>
    shown.view.failures.configured
      ? [rateBody(RATES.payments, rows, shown), coverage(shown.view.failures)]
      : empty(
          'Failed attempts are not kept, so there is no success rate. To keep them, set ',
          code('payments.failed-when'),
          '.',
        ),
};

/** A stream that has stopped, or is catching up, has newest minutes that are not now. */
const isCurrent = ({now, newest, checkpointMillis}) =>
  Date.parse(now) - Date.parse(newest.to) < 2 * checkpointMillis + MINUTE;

function nowBody({rows}, shown) {
  const {view, address} = shown;
  const total = totalOf(rows);
  const hasFailures = view.failures.configured;
  const lines = [
    ...linesOf(rows, 'paid_so_far', {label: 'Paid so far', colour: 'paid', spell: share}),
    ...(hasFailures
      ? linesOf(rows, 'success_rate', {
          label: 'Attempts that succeeded',
          colour: 'success',
          spell: share,
        })
      : []),
  ];
  const entry = (label, name, spell) =>
    html`<div>
      <dt>${label}</dt>
      <dd>${figure(total, name, spell)}</dd>
    </div>`;
  return html`<div class="now">
    <div>
      <dl>
        ${entry('Orders', 'orders', orders => count(orders ?? 0))}
        ${entry('Paid so far', 'paid_so_far', share)}
        ${hasFailures ? entry('Attempts that succeeded', 'success_rate', share) : nothing}
      </dl>
      ${total?.late_records_left_out ? html`<p class="left-out"><b>Not counted:</b> ${counted(total.late_records_left_out, 'record')} of these minutes that came late, until reconcile has run.</p>` : nothing}
      <p class="aside">
        The newest orders still have time to pay.
        ${view.sampled ? 'Open records are estimated from a sample.' : nothing}
        ${address.filters.length ? 'Here orders and attempts each take only the filters on their own dimensions.' : nothing}
      </p>
    </div>
    <div>${timeChart('the newest minutes', rows, lines, shown, view.newest)}</div>
  </div>`;
}

export const now = {
  id: 'now',
  width: 12,
  request: () => ({card: 'now'}),
  title: ({view}) => (isCurrent(view) ? 'Now' : 'The last minutes read, which are not now'),
  aside: ({view}) =>
    html`<mark>provisional</mark> ${dayAndTime(view.newest.from)} – ${clock(view.newest.to)}, as of
      the commit at ${seconds(view.committedAt)}`,
  body: nowBody,
};
