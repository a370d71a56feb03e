// The frame that every card has, and the parts that cards share.
//
// A card is an object:
//   id, width   its element's id, and the twelfths of the page that it takes at least
//   request     gives its parameters for an address
//   title       gives its heading for what is shown; aside gives the words after it
//   body        draws its result; a card without one only supplies other cards
//   rows        how many rows its table shows at first
//   slow        it scans orders, so the others do not wait for it
//   input       the input whose metrics it reads
//   isShown     says whether its result is worth a card
//   unfiltered  filters do not apply; uncompared is the same for the week before

import {points, share} from './format.js';
import {html, nothing} from './lit/lit-html.js';
import {choicesOf, queryOf, rowsOf} from './loader.js';
import {Failure} from './server.js';

export const empty = (...text) => html`<p class="empty">${text}</p>`;
export const code = text => html`<code>${text}</code>`;

/** Returns a row's figure a week before, which is undefined unless the page compares. */
export const weekBefore = (row, name) => row?.[`${name}_week_before`];

export const plainFigure = (row, name, spell) =>
  html`<span data-figure=${name}>${spell(row?.[name])}</span>`;

/** Shows a figure, and its value a week before if the row has that. */
export function figure(row, name, spell) {
  const before = weekBefore(row, name);
  if (before === undefined) {
    return plainFigure(row, name, spell);
  }
  const isChange = spell === share && before != null && row[name] != null;
  const change = isChange ? ` (${points(row[name] - before)})` : '';
  return html`${plainFigure(row, name, spell)}
    <small class="was">was ${plainFigure(row, `${name}_week_before`, spell)}${change}</small>`;
}

/** Returns the row of a card over time that stands for the whole period. */
export const totalOf = rows => rows.find(row => row.step == null);

const describe = (card, address) =>
  `${new URLSearchParams(address.period)} ${choicesOf(card, address)} ${rowsOf(card, address)}`;

function takeAway(card, {address, view}, title, sql) {
  return html`<footer>
    ${
      sql
        ? html`<details>
            <summary aria-label="SQL of ${title}">SQL</summary>
            <pre tabindex="0" role="group" aria-label="SQL for paylake query">${sql}</pre>
          </details>`
        : nothing
    }
    <a
      href="card.csv?${queryOf(card, address, view)}"
      download="paylake-${card.id}.csv"
      aria-label="CSV of ${title}"
      >CSV</a
    >
  </footer>`;
}

/** A card is dimmed while the wanted address asks for other figures than it shows. */
export function cardFrame(card, newest, wanted) {
  const shown = newest.sources.get(card.id) ?? newest;
  const result = shown.results.get(card.id);
  if (card.isShown && !(result && card.isShown(result))) {
    return nothing;
  }
  const isLoading =
    !newest.results.get(card.id) ||
    wanted.screen !== shown.address.screen ||
    describe(card, wanted) !== describe(card, shown.address);
  const isReady = result && !(result instanceof Failure);
  const title = card.title(shown);
  return html`<section
    id=${card.id}
    class="card width-${card.width}"
    aria-label=${title}
    aria-busy=${isLoading}
  >
    <h2>${title} <span>${isLoading ? 'Loading…' : card.aside?.(shown)}</span></h2>
    <div class="body">
      ${isReady ? card.body(result, shown, card) : result ? html`<p class="failure" role="alert">${result.message}</p>` : nothing}
    </div>
    ${isReady ? takeAway(card, shown, title, result.sql) : nothing}
  </section>`;
}
