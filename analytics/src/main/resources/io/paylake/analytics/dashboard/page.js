// Fetches the figures, keeps them fresh, and keeps the reader's choices in the address.

import {byId, clockOf, duration, element, show} from './format.js';
import {showFigures, showUsers} from './panels.js';

const REFRESH_MILLIS = 5000;
const NO_ORDERS = 'No order is stored yet. An order is stored once its window has closed.';

const choices = new URLSearchParams(location.search);
const range = () => choices.get('range') ?? '24h';
const figures = feed('figures.json', ['range', 'by']);
const users = feed('users.json', ['range']);

/** Polls an address, one request at a time, and draws the page when its answer changes. */
function feed(path, parameters) {
  let text;
  let timer;
  let request;
  const self = {
    data: null,
    error: null,
    async refresh() {
      clearTimeout(timer);
      request?.abort();
      const {signal} = (request = new AbortController());
      const query = new URLSearchParams([...choices].filter(([key]) => parameters.includes(key)));
      const [ok, body] = await fetch(`${path}?${query}`, {signal})
        .then(async response => [response.ok, await response.text()])
        .catch(() => [false, 'The dashboard does not answer, so these figures may be old.']);
      if (signal.aborted) {
        return;
      }
      timer = setTimeout(() => document.hidden || self.refresh(), REFRESH_MILLIS);
      self.error = ok ? null : body;
      if (ok && (body !== text || !self.data)) {
        text = body;
        self.data = JSON.parse(body);
        draw();
      }
      showStatus();
    },
  };
  return self;
}

function refresh() {
  figures.refresh();
  users.refresh();
}

function choose(key, value) {
  choices.set(key, value);
  history.replaceState(null, '', `?${choices}`);
  if (key === 'range') {
    users.data = null;
  }
  draw();
  refresh();
}

function showStatus() {
  const isEmpty = figures.data?.sales.totals.orders === 0;
  const notice = figures.error ?? users.error ?? (isEmpty ? NO_ORDERS : '');
  show('notice', notice);
  byId('notice').hidden = !notice;
  const committedAt = figures.data?.inputs[0]?.committedAt;
  const seconds = Math.max(1, Math.round((Date.now() - committedAt) / 1000));
  show('freshness', committedAt ? `Last commit ${duration(1000 * seconds)} ago` : '');
}

function showSelect(id, key, values, chosen) {
  const select = byId(id);
  select.hidden = values.length < 2;
  select.onchange = () => choose(key, select.value);
  // Replacing the options would close the list under the reader's pointer.
  if (String([...select.options].map(option => option.value)) !== String(values)) {
    show(id, ...values.map(value => element('option', {value}, value || 'no currency')));
  }
  select.value = chosen;
}

function draw() {
  const {data} = figures;
  if (!data || data.sales.totals.orders === 0) {
    return;
  }
  const currencies = Object.keys(data.sales.totals.money);
  const currency = currencies.find(each => each === choices.get('currency')) ?? currencies[0];
  const view = {...data, currency, clock: clockOf(data.timeZone)};
  const {clock, axis} = view;
  document.querySelector('main').hidden = false;
  show('period', `${clock.full(axis.from)} – ${clock.full(axis.to)} (${clock.zone})`);
  show('ranges', ...data.ranges.map(each => element(
    'button', {ariaPressed: each === range(), onclick: () => choose('range', each)}, each)));
  showSelect('currency', 'currency', currencies, currency);
  showSelect('dimension', 'by', data.dimensions, choices.get('by') ?? data.dimensions[0]);
  showFigures(view);
  showUsers(view, users.data);
}

addEventListener('resize', draw);
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', draw);
document.addEventListener('visibilitychange', () => document.hidden || refresh());
refresh();
