// From the users to one user's orders, and on to one order's timeline.

import {code, empty, figure} from './card.js';
import {count, counted, exact, money, share} from './format.js';
import {html, nothing} from './lit/lit-html.js';
import {nothingIn} from './rates.js';
import {table} from './table.js';

const NO_USERS = empty(
  'These orders have no user. ',
  code('orders.fields.user'),
  ' names its field.',
);

export const payingUsers = {
  id: 'paying-users',
  width: 4,
  slow: true,
  request: () => ({card: 'paying-users'}),
  title: () => 'Users',
  aside: () => 'each counted once',
  body({rows: [row]}, shown) {
    if (!row.users) {
      return row.orders_without_user ? NO_USERS : nothingIn(shown, 'order');
    }
    return html`<dl class="stacked">
        <div>
          <dt>Ordered</dt>
          <dd>${figure(row, 'users', count)}</dd>
        </div>
        <div>
          <dt>Paid an order in time</dt>
          <dd>${figure(row, 'paying_users', count)}</dd>
        </div>
      </dl>
      ${row.orders_without_user ? html`<p class="aside">Left out: ${counted(row.orders_without_user, 'order')} with no user.</p>` : nothing}`;
  },
};

export const unpaidUsers = {
  id: 'unpaid-users',
  width: 8,
  rows: 8,
  slow: true,
  request: () => ({card: 'unpaid-users'}),
  title: () => 'Users with unpaid orders',
  body(result, shown, card) {
    const all = shown.results.get(payingUsers.id)?.rows?.[0];
    if (result.total === 0) {
      return all?.users
        ? empty('No user has an unpaid order.')
        : all?.orders_without_user
          ? NO_USERS
          : nothingIn(shown, 'order');
    }
    return table(result, shown, card, [
      {
        name: 'user_id',
        label: 'user',
        text: row =>
          html`<a href=${shown.address.withScreen({user: row.user_id})}>${row.user_id}</a>`,
      },
      {name: 'unpaid_orders', label: 'unpaid', spell: count},
      {name: 'orders', label: 'orders', spell: count},
      {name: 'share_unpaid', label: 'share unpaid', spell: share, meter: 'late'},
    ]);
  },
};

export const userOrders = {
  id: 'user-orders',
  width: 12,
  rows: 100,
  slow: true,
  uncompared: true,
  request: address => ({card: 'user-orders', user: address.get('user')}),
  title: ({address}) => `Orders of the user ${address.get('user')}`,
  aside: () => 'in this period',
  body: (result, shown, card) =>
    result.total === 0
      ? nothingIn(shown, 'order of this user')
      : table(result, shown, card, [
          {
            name: 'order_id',
            label: 'order',
            text: row =>
              html`<a href=${shown.address.with({order: row.order_id})}>${row.order_id}</a>`,
          },
          {name: 'order_time', label: 'placed', text: row => exact(row.order_time)},
          {name: 'outcome', label: 'outcome', text: row => row.outcome ?? 'unknown'},
          {name: 'pay_time', label: 'paid', text: row => exact(row.pay_time)},
          {name: 'amount', label: 'amount', spell: money},
          {name: 'currency', label: 'currency', text: row => row.currency ?? '–'},
        ]),
};

function facts(stored, {address}) {
  const fact = ([label, text]) =>
    html`<dt>${label}</dt>
      <dd>
        ${label === 'user' ? html`<a href=${address.withScreen({user: text}).withPeriod({range: 'all'})}>${text}</a>` : text}
      </dd>`;
  return html`<h3>${stored.paidInTime ? 'Paid in time' : 'Not paid in time'}</h3>
    <dl class="facts">${Object.entries(stored.facts).map(fact)}</dl>`;
}

function orderBody({orders, events, cut, hasPending}, shown, card) {
  const rows = events.map(([time, event, result, detail]) => ({time, event, result, detail}));
  const column = (name, text = row => row[name]) => ({name, label: name, text, unsorted: true});
  return html`${orders.length ? orders.map(stored => facts(stored, shown)) : empty('No order with this id is stored, but these records name it.')}
    <h3>Timeline <span>${shown.view.zone}</span></h3>
    ${table({rows, total: rows.length}, shown, card, [column('time', row => exact(row.time)), column('event'), column('result'), column('detail')])}
    ${cut ? empty('There are more records than are shown. ', code('paylake query'), ' gives all.') : nothing}
    ${hasPending ? empty('Reconcile has yet to apply some of these records, so the outcome may change.') : nothing}`;
}

export const order = {
  id: 'order',
  width: 12,
  slow: true,
  unfiltered: true,
  uncompared: true,
  path: 'order.json',
  request: address => ({card: 'order', order: address.get('order')}),
  title: ({address}) => `Order ${address.get('order')}`,
  body: orderBody,
};
