// The cards that say why orders go unpaid.

import {code, empty, figure, totalOf, weekBefore} from './card.js';
import {stepChart} from './chart.js';
import {filterLink} from './drivers.js';
import {SECOND, count, dimensionName, duration, roundShare, share, value} from './format.js';
import {html, nothing} from './lit/lit-html.js';
import {RATES, nothingIn} from './rates.js';
import {table} from './table.js';
import {perStep, timeChart} from './time-chart.js';

const UNPAID = [
  {name: 'payment_failed_orders', label: 'Payment failed', colour: 'failed'},
  {name: 'not_attempted_orders', label: 'Not attempted', colour: 'all'},
  {name: 'cancelled_orders', label: 'Cancelled', colour: 'cancelled'},
  {name: 'partly_paid_orders', label: 'Partly paid', colour: 'late'},
  {name: 'unknown_orders', label: 'Reason unknown', colour: 'muted'},
];

function outcomesBody({rows}, shown) {
  const total = totalOf(rows);
  if (!total?.orders) {
    return nothingIn(shown, 'order');
  }
  const present = UNPAID.filter(({name}) => total[name] || weekBefore(total, name));
  if (present.length === 0) {
    return empty('Every order of this period was paid in time.');
  }
  // Each bar reaches the top of its stack, and the tallest is drawn first.
  const lines = present.map(({name, label, colour}, index) => ({
    label,
    colour,
    bars: true,
    spell: share,
    value: row =>
      row?.orders
        ? present.slice(0, index + 1).reduce((sum, each) => sum + row[each.name], 0) / row.orders
        : null,
    text: row => (row?.orders ? `${count(row[name])} (${share(row[name] / row.orders)})` : '–'),
  }));
  return html`<dl>
      ${present.map(
        ({name, label}) =>
          html`<div>
            <dt>${label}</dt>
            <dd>${figure(total, name, count)}</dd>
          </div>`,
      )}
    </dl>
    ${timeChart('unpaid orders', rows, lines.reverse(), shown)}
    ${shown.view.failures.configured ? nothing : html`<p class="aside">Without ${code('payments.failed-when')}, an order whose payment failed counts as not attempted.</p>`}`;
}

export const outcomes = {
  id: 'outcomes',
  input: 'orders',
  width: 8,
  request: () => ({card: 'outcomes'}),
  title: () => 'Why orders went unpaid',
  aside: shown => `share of all orders ${perStep(shown)}`,
  body: outcomesBody,
};

export const failures = {
  id: 'failures',
  input: 'payments',
  width: 4,
  rows: 10,
  request: () => ({card: 'failures'}),
  title: () => 'Failure codes',
  body(result, shown, card) {
    if (result.total === 0) {
      return nothingIn(shown, 'failed attempt');
    }
    const hasNoCodes = result.total === 1 && result.rows[0].failure == null;
    return [
      table(result, shown, card, [
        {name: 'failure', label: 'code', text: row => value(row.failure)},
        {name: 'failed', label: 'attempts', spell: count},
        {name: 'share', label: 'share', spell: share, meter: 'failed'},
      ]),
      hasNoCodes
        ? empty(
            'These attempts have no code. ',
            code('payments.fields.failure'),
            ' names its field.',
          )
        : nothing,
    ];
  },
};

export function breakdownBy(key, view) {
  const input = key.slice(0, key.indexOf('.'));
  const rate = RATES[input];
  const hasRate = input === 'orders' || view.failures.configured;
  return {
    id: `by-${key}`,
    input,
    width: 4,
    rows: 25,
    request: () => ({card: 'breakdown', by: key}),
    title: () => `${hasRate ? rate.label : 'Payments'} by ${dimensionName(key)}`,
    // Most shops have one currency, which needs no card.
    isShown: key === 'orders.currency' ? result => result.total > 1 : undefined,
    body: (result, shown, card) =>
      result.total === 0
        ? nothingIn(shown, rate.noun)
        : table(result, shown, card, [
            {
              name: 'value',
              label: dimensionName(key),
              text: row => filterLink(shown.address, key, row.value),
            },
            {name: rate.all, label: hasRate ? rate.all : 'payments', spell: count},
            ...(hasRate
              ? [{name: rate.rate, label: 'rate', spell: share, meter: rate.colour}]
              : []),
          ]),
  };
}

function curveBody({rows}, shown) {
  if (!rows[0]?.orders) {
    return nothingIn(shown, 'order');
  }
  const windowSeconds = shown.view.windowMillis / SECOND;
  const spanOf = row => duration(row.within_seconds * SECOND);
  const inTime = rows.find(row => row.within_seconds === windowSeconds);
  const settled = rows.findLast(row => row.complete);
  const median =
    inTime.paid_orders > 0 && rows.find(row => 2 * row.paid_orders >= inTime.paid_orders);
  const line = (label, name) => ({
    label,
    colour: 'paid',
    values: rows.map(row => row[name]),
    texts: rows.map(row => share(row[name])),
  });
  const entry = row =>
    html`<div>
      <dt>Within ${spanOf(row)}</dt>
      <dd>${figure(row, 'share', share)}</dd>
    </div>`;
  const chart = {
    steps: rows.map(row => ({
      key: row.within_seconds,
      label: `Within ${spanOf(row)}${row === inTime ? ' · the window' : ''}${row.complete ? '' : ' · may still grow'}`,
      state: row.complete ? undefined : 'open',
    })),
    stateNames: {open: 'may still grow: the newest orders have not had so long'},
    lines: [
      line('Paid', 'share'),
      ...(shown.address.isCompared
        ? [{...line('Paid, a week before', 'share_week_before'), dashed: true}]
        : []),
    ],
    ticks(room) {
      const stride = Math.ceil(rows.length / (room + 2));
      return rows
        .map((row, at) => ({at, label: spanOf(row)}))
        .filter(({at}) => (at - rows.indexOf(inTime)) % stride === 0);
    },
    isShare: true,
    spellTick: roundShare,
  };
  return html`<dl>${entry(inTime)} ${entry(settled === inTime ? rows.at(-1) : settled)}</dl>
    ${stepChart('orders paid within each span', chart)}
    ${median ? html`<p class="aside">Half of the orders that are paid in time are paid within ${spanOf(median)}.</p>` : nothing}`;
}

export const payCurve = {
  id: 'pay-curve',
  width: 4,
  slow: true,
  request: () => ({card: 'pay-curve'}),
  title: () => 'Pay curve',
  aside: () => 'orders paid, also after the window',
  body: curveBody,
};
