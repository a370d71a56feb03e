// Fills the page's cards from the figures.

import {drawChart} from './charts.js';
import {byId, compact, count, duration, element, money, percent, share, show} from './format.js';

const VOLUME = {spell: count, tick: compact};

function showTable(id, headers, rows, whenEmpty) {
  const cell = tag => content =>
    element(tag, {title: typeof content === 'string' ? content : ''}, content);
  const line = (tag, cells) => element('tr', {}, ...cells.map(cell(tag)));
  show(id, rows.length === 0
    ? element('p', {className: 'empty'}, whenEmpty)
    : element('table', {}, line('th', headers), ...rows.map(row => line('td', row))));
}

function meter(part, whole) {
  const filled = element('span', {});
  filled.style.width = `${(100 * part) / whole}%`;
  return element('span', {}, element('span', {className: 'meter'}, filled), percent(part, whole));
}

const aside = text => element('small', {}, text);

function showRate(view) {
  const {totals, steps} = view.sales;
  show('rate-title', `Paid within ${duration(view.windowMillis)}`);
  show('rate', percent(totals.paidOrders, totals.orders));
  show('rate-detail', `${count(totals.paidOrders)} of ${count(totals.orders)} orders`);
  const estimated = view.sales.estimated.length;
  show('estimated', `Estimated in ${count(estimated)} ${estimated === 1 ? 'hour' : 'hours'}: some payments`
    + ' were seen only in a snapshot, and count from their creation, or the window changed without the source.');
  byId('estimated').hidden = estimated === 0;
  show('unpaid', count(totals.orders - totals.paidOrders));
  show('pending', count(view.repairs.pending));
  const at = time => (steps[time] ? steps[time].paidOrders / steps[time].orders : null);
  drawChart('rate-chart', view, [{label: 'Pay rate', colour: 'paid', at}], {
    spell: share,
    tick: value => `${Math.round(100 * value)}%`,
    range: (plot, least, most) => [Math.max(0, least - 0.1), Math.min(1, most + 0.1)],
  });
}

function showVolumes(view) {
  const {totals, steps} = view.sales;
  show('orders', count(totals.orders));
  drawChart('orders-chart', view, [
    {label: 'Placed', colour: 'all', at: time => steps[time]?.orders ?? 0},
    {label: 'Paid in time', colour: 'paid', at: time => steps[time]?.paidOrders ?? 0},
  ], VOLUME);

  const sums = totals.money[view.currency];
  const paid = percent(+sums.paidAmount, +sums.amount);
  show('amount', money(sums.amount), aside(`${view.currency} · ${paid} paid`.replace(/^ · /, '')));
  const sum = name => time => +(steps[time]?.money[view.currency]?.[name] ?? 0);
  drawChart('amount-chart', view, [
    {label: 'Ordered', colour: 'all', at: sum('amount')},
    {label: 'Paid in time', colour: 'paid', at: sum('paidAmount')},
  ], {spell: money, tick: compact});
}

function showTimeToPay({sales: {timeToPay, totals}, windowMillis}) {
  const edge = index => duration((windowMillis * index) / timeToPay.length);
  const tallest = Math.max(1, ...timeToPay);
  show('histogram', ...timeToPay.map((orders, index) => {
    const bar = element('div', {title: `${edge(index)} to ${edge(index + 1)}: ${count(orders)}`});
    bar.style.height = `${(100 * orders) / tallest}%`;
    return bar;
  }));
  const marks = [0, 1, 2, 3, 4].map(n => (n ? duration((windowMillis * n) / 4) : '0'));
  show('histogram-axis', ...marks.map(mark => element('span', {}, mark)));
  let below = 0;
  const median = timeToPay.findIndex(orders => 2 * (below += orders) >= totals.paidOrders);
  show('median', totals.paidOrders ? edge(median + 1) : '–');
}

function showBreakdown({sales: {breakdown}, currency}) {
  const rows = (breakdown?.groups ?? []).map(({value, totals}) => [
    value ?? '(none)',
    count(totals.orders),
    meter(totals.paidOrders, totals.orders),
    compact(totals.money[currency]?.amount ?? 0),
  ]);
  const headers = [breakdown?.dimension, 'orders', 'pay rate', currency || 'amount'];
  showTable('breakdown', headers, rows, 'Add orders.dimensions to the configuration to see one.');
  if (breakdown?.others) {
    const more = `and ${count(breakdown.others)} more`;
    byId('breakdown').append(element('p', {className: 'detail'}, more));
  }
}

function showRepairs(view) {
  const {changes, late, rejects} = view.repairs;
  showTable('changes', ['hour', 'applied', 'verdicts', 'pay rate'], changes.map(change => [
    element('span', {title: change.run}, view.clock.dayAndTime(change.hour)),
    count(change.applied),
    count(change.verdictsChanged),
    `${percent(change.paidBefore, change.ordersBefore)} → `
      + percent(change.paidAfter, change.ordersAfter),
  ]), 'Nothing in this range.');
  show('late', count(Object.values(late).reduce((a, b) => a + b, 0)), aside('by event time'));
  const line = {label: 'Late', colour: 'late', at: time => late[time] ?? 0};
  drawChart('late-chart', view, [line], VOLUME);
  const rows = rejects.map(({input, reason, records}) => [reason, input, count(records)]);
  showTable('rejects', ['reason', 'input', 'records'], rows, 'Every record was usable.');
}

function showInputs({inputs, clock}) {
  const counts = ['read', 'stored', 'open', 'late', 'duplicates', 'filtered', 'rejected',
    ...['superseded', 'deferred', 'deletes'].filter(name => inputs.some(input => input.counts[name] > 0))];
  const spread = percentiles => percentiles.map(duration).join(' / ') || '–';
  const headers = ['input', 'watermark', 'delay p50 / p95 / p99', 'disorder p50 / p95 / p99'];
  showTable('inputs', [...headers, ...counts], inputs.map(input => [
    input.input,
    input.watermark == null ? '–' : clock.exact(input.watermark),
    spread(input.arrivalDelay),
    spread(input.disorder),
    ...counts.map(name => count(input.counts[name])),
  ]), 'The stream has made no commit.');
}

export function showFigures(view) {
  for (const label of document.querySelectorAll('.step')) {
    label.textContent = `per ${duration(view.axis.step)}`;
  }
  const panels = [showRate, showVolumes, showTimeToPay, showBreakdown, showRepairs, showInputs];
  panels.forEach(panel => panel(view));
}

/** Shows the figures about users, or that they are on their way. */
export function showUsers(view, users) {
  const buyers = users?.buyers;
  show('users', ...(buyers ? [count(buyers.paying), aside('distinct')] : [aside('Counting…')]));
  const at = time => (buyers ? buyers.steps[time] ?? 0 : null);
  const line = {label: 'Paying users', colour: 'paid', at};
  drawChart('users-chart', {...view, axis: users?.axis ?? view.axis}, [line], VOLUME);
  const rows = (buyers?.mostUnpaid ?? []).map(({user, unpaidOrders, orders}) =>
    [user, count(unpaidOrders), count(orders), meter(unpaidOrders, orders)]);
  const whenEmpty = buyers ? 'No user has an unpaid order.' : 'Counting…';
  showTable('debtors', ['user', 'unpaid', 'orders', 'share unpaid'], rows, whenEmpty);
}
