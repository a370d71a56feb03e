// A card's table. The server sorts it, so the first rows are the first of all.
//
// A column has a name and a label. With spell it holds figures; with text it holds what that
// function makes of a row.

import {figure} from './card.js';
import {count} from './format.js';
import {repeat} from './lit/directives/repeat.js';
import {html, nothing} from './lit/lit-html.js';

const ROW_STEPS = [1000, 10_000, 50_000];
const MOST_COLUMNS_ON_A_PHONE = 4;

function heading({name, label, text, unsorted}, card, address) {
  const key = `sort.${card.id}`;
  const direction = {[name]: 'ascending', [`-${name}`]: 'descending'}[address.get(key)];
  const isDescendingNext = direction ? direction === 'ascending' : !text;
  const target = address.with({[key]: isDescendingNext ? `-${name}` : name});
  return html`<th scope="col" class=${text ? 'text' : ''} aria-sort=${direction ?? nothing}>
    ${unsorted ? label : html`<a href=${target}>${label}</a>`}
  </th>`;
}

function cell({name, label, text, spell, meter}, row) {
  const bar =
    meter && row[name] != null
      ? html`<span class="meter ${meter}"
          ><span .style=${`width: ${100 * row[name]}%`}></span
        ></span>`
      : nothing;
  return text
    ? html`<td class="text" data-label=${label}><span data-figure=${name}>${text(row)}</span></td>`
    : html`<td data-label=${label}>${bar}${figure(row, name, spell)}</td>`;
}

function more({rows, total}, card, address) {
  const key = `rows.${card.id}`;
  const next = ROW_STEPS.find(step => step > rows.length);
  const isCut = total > rows.length;
  const isLong = rows.length > card.rows;
  return isCut || isLong
    ? html`<p class="more">
        ${count(rows.length)} of ${count(total)} rows.
        ${!isCut ? nothing : !next ? 'The CSV file has all.' : html`<a href=${address.with({[key]: next})}>Show ${next >= total ? 'all' : count(next)}</a>`}
        ${isLong ? html`<a href=${address.with({[key]: null})}>Show fewer</a>` : nothing}
      </p>`
    : nothing;
}

/** Rows are kept by their texts, so that a link keeps its focus when a refresh moves its row. */
export function table(result, {address}, card, columns) {
  const keyOf = (row, index) =>
    card.rows
      ? JSON.stringify(columns.filter(each => each.text).map(each => row[each.name]))
      : index;
  const isLong = result.rows.length > card.rows;
  return html`<div class="table ${isLong ? 'long' : ''}" tabindex=${isLong ? 0 : nothing}>
      <table class=${columns.length > MOST_COLUMNS_ON_A_PHONE || card.path ? 'wide' : ''}>
        <thead>
          <tr>
            ${columns.map(column => heading(column, card, address))}
          </tr>
        </thead>
        <tbody>
          ${repeat(
            result.rows,
            keyOf,
            row =>
              html`<tr>
                ${columns.map(column => cell(column, row))}
              </tr>`,
          )}
        </tbody>
      </table>
    </div>
    ${more(result, card, address)}`;
}
