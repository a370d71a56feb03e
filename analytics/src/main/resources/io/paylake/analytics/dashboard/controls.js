// What the reader chooses with: the tabs, the search, the period and the filters.

import {go} from './address.js';
import {dimensionName, span, value} from './format.js';
import {html, nothing} from './lit/lit-html.js';

const RANGES = {
  today: 'Today',
  yesterday: 'Yesterday',
  '1h': '1h',
  '6h': '6h',
  '24h': '24h',
  '7d': '7d',
  '30d': '30d',
  all: 'All',
};

const choice = (label, target, isChosen) =>
  html`<a href=${target} aria-current=${isChosen}>${label}</a>`;

/** Returns a form's handler, given the address that its fields lead to. */
const leadTo = target => event => {
  event.preventDefault();
  const fields = Object.fromEntries(new FormData(event.target));
  const menu = event.target.closest('details');
  menu?.removeAttribute('open');
  menu?.querySelector('summary').focus();
  go(target(fields));
};

export function header(address) {
  return html`<header>
    <h1>pay<span>lake</span></h1>
    <nav class="choices" aria-label="Tabs">
      ${choice('Payments', address.withScreen({}), address.screen === 'payments')}
      ${choice('Pipeline', address.withScreen({tab: 'pipeline'}), address.screen === 'pipeline')}
    </nav>
    <form role="search" @submit=${leadTo(({order}) => address.withScreen({order: order.trim()}))}>
      <input name="order" type="search" placeholder="Order id" aria-label="Order id" required />
      <button>Find</button>
    </form>
  </header>`;
}

function otherPeriod(address, period) {
  const submit = leadTo(fields => address.withPeriod(fields));
  const field = (label, name, type, shown) =>
    html`<label>${label} <input name=${name} type=${type} value=${shown ?? ''} required /></label>`;
  return html`<details class="menu" id="other-period">
    <summary>Other period</summary>
    <div>
      <form @submit=${submit}>
        ${field('Day', 'day', 'date', period?.from.slice(0, 10))}
        <button>Show the day</button>
      </form>
      <form @submit=${submit}>
        ${field('From', 'from', 'datetime-local', period?.from.slice(0, 16))}
        ${field('Until', 'to', 'datetime-local', period?.to.slice(0, 16))}
        <button>Show the span</button>
      </form>
    </div>
  </details>`;
}

function shownPeriod(address, {period, previous, next, zone}) {
  return html`<p id="period">
    <a class="arrow" href=${address.withPeriod(previous)} aria-label="The period before">‹</a>
    <span><b>${span(period.from, period.to)}</b> ${zone}</span>
    <a class="arrow" href=${address.withPeriod(next)} aria-label="The period after">›</a>
  </p>`;
}

function filter(address, [key, chosen]) {
  const label = `${dimensionName(key)}: ${value(chosen)}`;
  return html`<a
    class="filter"
    href=${address.with({[key]: null})}
    aria-label="Remove the filter ${label}"
    >${label} ×</a
  >`;
}

export function controls(address, shown, isLoading) {
  if (address.screen === 'order') {
    return nothing;
  }
  const range = address.period.length ? address.get('range') : '24h';
  const compare = event => go(address.with({compare: event.target.checked ? 'week' : null}));
  return html`<section class="controls" aria-label="Period and filters">
    <nav class="choices" aria-label="Period">
      ${Object.entries(RANGES).map(([name, label]) => choice(label, address.withPeriod({range: name}), name === range))}
    </nav>
    ${otherPeriod(address, shown?.view.period)}
    <label
      ><input id="compare" type="checkbox" .checked=${address.isCompared} @change=${compare} />
      Beside a week before</label
    >
    ${address.filters.map(each => filter(address, each))}
    <span id="loading" role="status">${isLoading ? 'Loading…' : nothing}</span>
    ${shown ? shownPeriod(address, shown.view) : nothing}
  </section>`;
}
