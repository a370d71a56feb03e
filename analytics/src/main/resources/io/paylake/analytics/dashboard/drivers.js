// Says which values of the dimensions explain a change in a rate.

import {empty} from './card.js';
import {count, dimensionName, points, share, span, value} from './format.js';
import {html} from './lit/lit-html.js';
import {table} from './table.js';

const LEAST_CHANGE = 0.005;
const LEAST_STANDARD_ERRORS = 3;

/** A value's link filters every card by it, or ends that filter. */
export function filterLink(address, key, chosen, label = value(chosen)) {
  const isChosen = address.get(key) === (chosen ?? '');
  return html`<a
    href=${address.with({[key]: isChosen ? null : (chosen ?? '')})}
    aria-current=${isChosen}
    >${label}</a
  >`;
}

const driverLink = (address, row) =>
  filterLink(
    address,
    row.dimension,
    row.value,
    `${dimensionName(row.dimension)} ${value(row.value)}`,
  );

const baselineName = view => (view.weekly ? 'a week before' : 'the period before');

function figuresOf(row, {all, rate}) {
  return {
    n: row[all],
    nBefore: row[`${all}_before`],
    now: row[rate],
    before: row[`${rate}_before`],
  };
}

/** Whether two rates differ by more than chance does, and by enough to matter. */
function differs({n, nBefore, now, before}) {
  const pooled = (n * now + nBefore * before) / (n + nBefore);
  const standardError = Math.sqrt(pooled * (1 - pooled) * (1 / n + 1 / nBefore));
  return Math.abs(now - before) >= Math.max(LEAST_CHANGE, LEAST_STANDARD_ERRORS * standardError);
}

/** A value is named only if it has its own share of the change, and half of all the rest. */
function cause(first, overall, rate, address) {
  const own = figuresOf(first, rate);
  const part = first.effect / (overall.now - overall.before);
  if (part < (1 + own.n / overall.n) / 2) {
    return 'No one value explains it.';
  }
  const moved =
    own.n && own.nBefore && differs(own)
      ? `from ${share(own.before)} to ${share(own.now)}`
      : `from ${share(own.nBefore / overall.nBefore)} to ${share(own.n / overall.n)} of ${rate.all}`;
  return html`Most of it is ${driverLink(address, first)}, which went ${moved}.`;
}

/** Sums up how a rate has changed, and why. */
export function verdict(rate, {address, view, results}) {
  const [all, first] = results.get(`${rate.card}-verdict`)?.rows ?? [];
  const overall = all && figuresOf(all, rate);
  if (!overall?.nBefore) {
    return all ? 'No whole earlier period is stored, so no change is given.' : '';
  }
  const before = `${baselineName(view)} (${share(overall.before)})`;
  if (!differs(overall)) {
    return `No clear change from ${before}.`;
  }
  const change = overall.now - overall.before;
  return html`<b>${change < 0 ? 'Down' : 'Up'} ${points(change).slice(1)} points</b> from ${before}.
    ${first && cause(first, overall, rate, address)}`;
}

/** The first two rows in the server's own order, however the table is sorted. */
export const verdictOf = rate => ({
  id: `${rate.card}-verdict`,
  input: rate.input,
  request: () => ({card: `${rate.card}-drivers`}),
  rows: 2,
  uncompared: true,
});

function hasBaseline(rate, {results}) {
  return results.get(`${rate.card}-verdict`)?.rows?.[0]?.[`${rate.all}_before`] > 0;
}

export const driversOf = rate => ({
  id: `${rate.card}-drivers`,
  input: rate.input,
  width: 6,
  rows: 6,
  uncompared: true,
  request: () => ({card: `${rate.card}-drivers`}),
  title: shown =>
    `What ${hasBaseline(rate, shown) ? 'moved' : 'holds down'} the ${rate.label.toLowerCase()}`,
  aside: shown =>
    hasBaseline(rate, shown)
      ? `against ${span(shown.view.baseline.from, shown.view.baseline.to)}`
      : '',
  body(result, shown, card) {
    if (result.total < 2) {
      return empty(`No dimension has two values among these ${rate.all}.`);
    }
    const before = {name: `${rate.rate}_before`, label: 'before', spell: share};
    return table(result, shown, card, [
      {
        name: 'value',
        label: 'value',
        text: row => (row.dimension ? driverLink(shown.address, row) : 'All'),
      },
      {name: rate.all, label: rate.all, spell: count},
      ...(hasBaseline(rate, shown) ? [before] : []),
      {name: rate.rate, label: 'rate', spell: share},
      {name: 'effect', label: 'effect, points', spell: points},
    ]);
  },
});
