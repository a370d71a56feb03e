// Loads the cards of an address and keeps them fresh. All that it shows at once is read from one
// moment of the warehouse.

import {MINUTE, SECOND} from './format.js';
import {Failure, ask, pause} from './server.js';

const VIEW_PATIENCE = 10 * SECOND;
const CARD_PATIENCE = 2 * MINUTE;
const LONGEST_PAUSE = 5 * SECOND;
const GONE = 410;

/** Returns all that a card's figures depend on, but for the period and the moment. */
export function choicesOf(card, address) {
  const sort = address.get(`sort.${card.id}`);
  return new URLSearchParams([
    ...Object.entries(card.request(address)),
    ...(card.unfiltered ? [] : address.filters),
    ...(address.isCompared && !card.uncompared ? [['compare', '']] : []),
    ...(sort ? [['sort', sort]] : []),
  ]);
}

/** Returns the query that gives all of a card's rows for the period that is shown. */
export function queryOf(card, address, {period: {from, to}}) {
  return new URLSearchParams([...choicesOf(card, address), ['from', from], ['to', to]]);
}

export const rowsOf = (card, address) => address.get(`rows.${card.id}`) ?? card.rows;

/** A card scans orders if it is filtered by the other input, since the metrics do not join them. */
const isSlow = ({slow, input}, {filters}) =>
  slow || (input && filters.some(([key]) => !key.startsWith(input)));

function pathOf(card, address, view) {
  const query = queryOf(card, address, view);
  query.set('moment', view.moment);
  if (card.rows) {
    query.set('rows', rowsOf(card, address));
  }
  return `${card.path ?? 'card.json'}?${query}`;
}

/** Gives each row its columns' names. */
function named(result) {
  const toObject = row => Object.fromEntries(result.columns.map((name, at) => [name, row[at]]));
  return result.columns ? {...result, rows: result.rows.map(toObject)} : result;
}

export class Loader {
  /**
   * The figures on the page: {address, view, cards, results, sources}. A card's result is absent
   * while it loads. Its source is then what was shown when it last had one, so that nothing jumps.
   */
  shown = null;

  /** Why the newest address, or its refresh, could not be loaded. */
  failure = null;

  #cardsOf;
  #changed;
  #following;
  #answers = new Map();

  constructor(cardsOf, changed) {
    this.#cardsOf = cardsOf;
    this.#changed = changed;
  }

  /** Shows an address, and refreshes it until another is followed. */
  async follow(address) {
    this.#following?.abort();
    const {signal} = (this.#following = new AbortController());
    this.failure = null;
    try {
      for (;;) {
        const started = performance.now();
        await this.#load(address, signal);
        const interval = Math.min(
          LONGEST_PAUSE,
          (this.shown?.view.checkpointMillis ?? Infinity) / 4,
        );
        // Slow cards leave the machine half of its time.
        await pause(Math.max(SECOND, interval, this.failure ? 0 : performance.now() - started));
      }
    } catch (error) {
      if (!signal.aborted) {
        throw error;
      }
    }
  }

  /** A new address shows as soon as its quick cards are there. A refresh waits for all. */
  async #load(address, signal) {
    const query = new URLSearchParams([...address.period, ...address.filters]);
    const view = await ask(`view.json?${query}`, VIEW_PATIENCE, signal);
    if (view instanceof Failure) {
      this.failure = view;
      this.#changed();
      return;
    }
    const isRefresh = this.shown?.address === address;
    const cards = this.#cardsOf(address, view);
    const paths = new Map(cards.map(card => [card, pathOf(card, address, view)]));
    const wanted = new Set(paths.values());
    const answers = new Map(
      [...this.#answers].filter(
        ([path, answer]) => wanted.has(path) && !(answer instanceof Failure),
      ),
    );
    const load = async card => {
      const path = paths.get(card);
      answers.set(path, answers.get(path) ?? named(await ask(path, CARD_PATIENCE, signal)));
    };
    const isOutdated = () => [...answers.values()].some(answer => answer.status === GONE);
    const show = () => {
      this.#answers = answers;
      this.#show({
        address,
        view,
        cards,
        results: new Map(cards.map(card => [card.id, answers.get(paths.get(card))])),
      });
    };
    await Promise.all(cards.filter(card => !isSlow(card, address)).map(load));
    // One at a time, so that the server is left with little when the reader moves on.
    for (const card of cards.filter(each => isSlow(each, address))) {
      if (!isRefresh && !isOutdated()) {
        show();
      }
      await load(card);
    }
    return isOutdated() ? this.#load(address, signal) : show();
  }

  #show(shown) {
    const sourceOf = ({id}) => (shown.results.get(id) ? shown : this.shown?.sources.get(id));
    shown.sources = new Map(shown.cards.map(card => [card.id, sourceOf(card)]));
    this.shown = shown;
    this.failure = null;
    this.#changed();
  }
}
