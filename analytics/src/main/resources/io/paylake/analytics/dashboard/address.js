// The address holds the whole view, so every choice on the page is a link.

const PERIOD = ['range', 'day', 'from', 'to'];
const FILTER = /^(orders|payments)\./;

export class Address {
  #choices;

  constructor(query) {
    this.#choices = new URLSearchParams(query);
  }

  static current() {
    return new Address(location.search);
  }

  get(name) {
    return this.#choices.get(name);
  }

  get period() {
    return [...this.#choices].filter(([name]) => PERIOD.includes(name));
  }

  get filters() {
    return [...this.#choices].filter(([name]) => FILTER.test(name));
  }

  get isCompared() {
    return this.#choices.has('compare');
  }

  /** Which cards are shown: those of an order, of a user, of the pipeline, or of the payments. */
  get screen() {
    const drilled = ['order', 'user'].find(name => this.#choices.has(name));
    return drilled ?? (this.get('tab') === 'pipeline' ? 'pipeline' : 'payments');
  }

  /** Returns this address with some choices changed. A null removes one. */
  with(changes) {
    const choices = new URLSearchParams(this.#choices);
    for (const [name, choice] of Object.entries(changes)) {
      if (choice == null) {
        choices.delete(name);
      } else {
        choices.set(name, choice);
      }
    }
    return new Address(choices);
  }

  withPeriod(period) {
    return this.with({...Object.fromEntries(PERIOD.map(name => [name, null])), ...period});
  }

  withScreen(choice) {
    return this.with({tab: null, user: null, order: null, ...choice});
  }

  toString() {
    return `/?${this.#choices}`.replaceAll('%3A', ':');
  }
}

/** Shows another view, and leaves this one for Back. */
export function go(address) {
  history.replaceState({scrollY}, '');
  history.pushState(null, '', address);
  dispatchEvent(new PopStateEvent('popstate'));
}

/** Follows a link to another view without loading the page again. */
export function followLink(event) {
  const link = event.target.closest('a[href^="/?"]');
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
    event.preventDefault();
    go(link.href);
  }
}
