// The cards about how many orders there were, and for how much.

import {Address, go} from './address.js';
import {code, empty, figure, totalOf} from './card.js';
import {count, money} from './format.js';
import {html, nothing} from './lit/lit-html.js';
import {nothingIn} from './rates.js';
import {linesOf, perStep, timeChart} from './time-chart.js';

/** Shows all and the part that was paid, as two figures and as bars. */
function volume(name, rows, shown, [all, label], [paid, paidLabel], spell) {
  const total = totalOf(rows);
  const [allBars, ...before] = linesOf(rows, all, {label, colour: 'all', bars: true, spell});
  const [paidBars] = linesOf(rows, paid, {
    label: paidLabel,
    colour: 'paid',
    bars: true,
    spell,
  });
  return html`<dl>
      <div>
        <dt>${label}</dt>
        <dd>${figure(total, all, spell)}</dd>
      </div>
      <div>
        <dt>${paidLabel}</dt>
        <dd>${figure(total, paid, spell)}</dd>
      </div>
    </dl>
    ${timeChart(name, rows, [allBars, paidBars, ...before], shown)}`;
}

export const orders = {
  id: 'orders',
  input: 'orders',
  width: 6,
  request: () => ({card: 'pay-rate'}),
  title: () => 'Orders',
  aside: perStep,
  body: ({rows}, shown) =>
    totalOf(rows)?.orders
      ? volume('orders', rows, shown, ['orders', 'Placed'], ['paid_orders', 'Paid in time'], count)
      : nothingIn(shown, 'order'),
};

/** The currency with most orders in the first view. It stays until the reader chooses another. */
let firstCurrency;

function amountsBody({rows}, shown) {
  const currencies = rows
    .filter(row => row.step == null && row.orders)
    .map(row => row.currency ?? '');
  if (currencies.length === 0) {
    return nothingIn(shown, 'order');
  }
  if (rows.every(row => !Number(row.amount))) {
    return empty(
      'These orders have no amount. ',
      code('orders.fields.amount'),
      ' names its field.',
    );
  }
  firstCurrency ??= currencies[0];
  const filtered = shown.address.get('orders.currency');
  const chosen = filtered ?? shown.address.get('currency') ?? firstCurrency;
  if (chosen !== currencies[0] && !Address.current().get('currency') && filtered == null) {
    // Whoever opens this address must see the same currency.
    history.replaceState(history.state, '', Address.current().with({currency: chosen}));
  }
  const own = rows.filter(row => (row.currency ?? '') === chosen);
  const offered = [...new Set([chosen, ...currencies])].sort();
  const choose = event => go(shown.address.with({currency: event.target.value}));
  return html`${
    offered.length > 1
      ? html`<select aria-label="Currency" @change=${choose}>
          ${offered.map(each => html`<option value=${each} .selected=${each === chosen}>${each || 'no currency'}</option>`)}
        </select>`
      : nothing
  }
  ${
    currencies.includes(chosen)
      ? volume(
          'amounts',
          own,
          shown,
          ['amount', `Ordered${chosen && `, ${chosen}`}`],
          ['paid_amount', 'Received within the window'],
          money,
        )
      : empty(`No order of this period is in ${chosen || 'no currency'}.`)
  }`;
}

export const amounts = {
  id: 'amounts',
  input: 'orders',
  width: 6,
  request: () => ({card: 'amounts'}),
  title: () => 'Amount',
  aside: perStep,
  body: amountsBody,
};
