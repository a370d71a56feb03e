// The cards about the pipeline's own work.

import {code, empty, figure, totalOf} from './card.js';
import {count, dayAndTime, duration, exact, share} from './format.js';
import {html} from './lit/lit-html.js';
import {table} from './table.js';
import {linesOf, perStep, timeChart} from './time-chart.js';

const COUNTS = [
  'rows_read',
  'stored',
  'open',
  'late',
  'duplicates',
  'superseded',
  'deferred',
  'deletes',
  'filtered',
  'rejected',
];

const pipelineCard = (id, width, title, rest) => ({
  id,
  width,
  unfiltered: true,
  uncompared: true,
  request: () => ({card: id}),
  title: () => title,
  ...rest,
});

/** A table of all rows, or the words for none. */
const tableOr = (whenEmpty, columns) => (result, shown, card) =>
  result.total ? table(result, shown, card, columns) : empty(whenEmpty);

/** All runs of hours in the order of time, for the charts and the notes. */
export const hourStates = pipelineCard('hour-states', 0, '', {request: () => ({card: 'hours'})});

export const hours = pipelineCard('hours', 6, 'State of the hours', {
  rows: 10,
  body: tableOr('No hour of this period is stored.', [
    {name: 'since', label: 'from', text: row => dayAndTime(row.since)},
    {name: 'until', label: 'until', text: row => dayAndTime(row.until)},
    {
      name: 'state',
      label: 'state',
      text: row =>
        [row.state, row.silent && `no ${row.silent}`, row.estimated && 'estimated']
          .filter(Boolean)
          .join(', '),
    },
    {name: 'hours', label: 'hours', spell: count},
    {name: 'pending_late_records', label: 'late records pending', spell: count},
  ]),
});

export const late = pipelineCard('late', 6, 'Late records', {
  uncompared: false,
  aside: shown => `${perStep(shown)} of event time`,
  body: ({rows}, shown) =>
    html`<dl>
        <div>
          <dt>Set aside</dt>
          <dd>${figure(totalOf(rows), 'late_records', count)}</dd>
        </div>
        <div>
          <dt>Pending</dt>
          <dd>${figure(totalOf(rows), 'pending', count)}</dd>
        </div>
      </dl>
      ${timeChart('late records', rows, linesOf(rows, 'late_records', {label: 'Late', colour: 'late', bars: true, spell: count}), shown)}`,
});

export const rejects = pipelineCard('rejects', 12, 'Rejects', {
  rows: 25,
  aside: () => 'of all time, without those that were retried',
  body(result, shown, card) {
    if (result.total === 0) {
      return empty('Every record was usable.');
    }
    return html`${table(result, shown, card, [
        {name: 'stream', label: 'input', text: row => row.stream},
        {name: 'reason', label: 'reason', text: row => row.reason},
        {name: 'field', label: 'field', text: row => row.field ?? '–'},
        {name: 'records', label: 'records', spell: count},
        {name: 'newest', label: 'newest', text: row => dayAndTime(row.newest)},
        {name: 'example', label: 'example', text: row => row.example},
      ])}
      <p class="aside">
        Fix the producer or the mapping, which ${code('paylake check')} tries on a sample. Then
        ${code('paylake reconcile --retry-rejects')} takes the records in.
      </p>`;
  },
});

export const changes = pipelineCard('changes', 12, 'What reconcile changed', {
  rows: 10,
  aside: () => 'in the hours of this period',
  body: tableOr('Reconcile has changed nothing in this period.', [
    {name: 'hour', label: 'hour', text: row => dayAndTime(row.hour)},
    {name: 'written_at', label: 'changed at', text: row => dayAndTime(row.written_at)},
    {name: 'run_id', label: 'run', text: row => row.run_id},
    {name: 'applied', label: 'records applied', spell: count},
    {name: 'verdicts_changed', label: 'verdicts changed', spell: count},
    {name: 'pay_rate_before', label: 'pay rate before', spell: share},
    {name: 'pay_rate_after', label: 'after', spell: share},
  ]),
});

function input(row) {
  const spread = name => [50, 95, 99].map(rank => duration(row[`${name}_p${rank}_ms`])).join(' / ');
  return html`<div>
    <h3>${row.stream}</h3>
    <dl class="facts">
      <dt>watermark</dt>
      <dd>${figure(row, 'watermark', exact)}</dd>
      <dt>delay p50 / p95 / p99</dt>
      <dd>${spread('arrival_delay')}</dd>
      <dt>disorder p50 / p95 / p99</dt>
      <dd>${spread('disorder')}</dd>
      ${COUNTS.map(
        name =>
          html`<dt>${name.replace('_', ' ')}</dt>
            <dd>${figure(row, name, count)}</dd>`,
      )}
    </dl>
  </div>`;
}

export const inputs = pipelineCard('inputs', 12, 'Inputs', {
  aside: () => "at the stream's last commit; counts are of all time since its last recovery",
  body: ({rows}) =>
    rows.length
      ? html`<div class="inputs">${rows.map(input)}</div>`
      : empty('The stream has made no commit.'),
});
