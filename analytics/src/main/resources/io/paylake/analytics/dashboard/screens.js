// Which cards each screen has, and in which order.

import {code, empty} from './card.js';
import {order, payingUsers, unpaidUsers, userOrders} from './drill-down.js';
import {driversOf, verdictOf} from './drivers.js';
import {changes, hourStates, hours, inputs, late, rejects} from './pipeline.js';
import {RATES, now, payRate, successRate} from './rates.js';
import {breakdownBy, failures, outcomes, payCurve} from './reasons.js';
import {amounts, orders} from './volumes.js';

const nothingStored = {
  ...payRate,
  id: 'nothing-stored',
  width: 12,
  title: () => 'No order is stored',
  aside: undefined,
  body: (result, {results}) =>
    results.get(rejects.id).rows?.some(row => row.stream === 'orders')
      ? empty('Orders were rejected. The reasons and the fix are below.')
      : empty(
          'The stream stores an order once its window has closed. For past files, there is ',
          code('paylake load'),
          '.',
        ),
};

function paymentCards(view) {
  const newest = view.newest ? [now] : [];
  if (!view.stored) {
    return [...newest, nothingStored, {...rejects, isShown: result => result.total !== 0}];
  }
  const hasFailures = view.failures.configured;
  const rates = hasFailures ? [RATES.orders, RATES.payments] : [RATES.orders];
  const breakdowns = view.dimensions.map(key => breakdownBy(key, view));
  return [
    hourStates,
    ...rates.map(verdictOf),
    ...newest,
    payRate,
    successRate,
    ...rates.map(driversOf),
    outcomes,
    ...(hasFailures ? [failures] : []),
    ...breakdowns,
    payCurve,
    orders,
    amounts,
    payingUsers,
    unpaidUsers,
  ];
}

export function cardsOf(address, view) {
  const screens = {
    order: [order],
    user: [userOrders],
    pipeline: [hourStates, hours, late, rejects, changes, inputs],
  };
  return screens[address.screen] ?? paymentCards(view);
}

export function titleOf(address) {
  const titles = {
    order: `Order ${address.get('order')}`,
    user: `User ${address.get('user')}`,
    pipeline: 'Pipeline',
  };
  return titles[address.screen] ?? 'Payments';
}
