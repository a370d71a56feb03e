// What stands above the cards: the pipeline's health, and what limits the figures below.

import {ago, counted, span} from './format.js';
import {html, nothing} from './lit/lit-html.js';
import {Failure} from './server.js';

const MOST_SPANS = 3;

/** A failure of either request replaces the last verdict, which may no longer hold. */
export function health(status, view, failure) {
  const broken = failure ?? (status instanceof Failure ? status : null);
  const incidents = broken ? [] : (view?.incidents ?? []);
  const isBad = broken || incidents.length > 0 || status?.healthy === false;
  const sentence = broken
    ? broken.message + (view ? ' The figures below may be old.' : '')
    : (status?.sentence ?? 'Checking the pipeline…');
  const committed = !broken && view?.committedAt;
  return html`<section
    id="health"
    class="notice ${isBad ? 'bad' : status ? 'good' : ''}"
    aria-label="Health"
  >
    <div role="status">
      ${incidents.map(incident => html`<p class="incident"><b>Incident.</b> ${incident}</p>`)}
      <p id="status">
        <b
          >${broken ? 'No fresh figures.' : status?.healthy === false ? 'The pipeline needs attention.' : 'Pipeline.'}</b
        >
        ${sentence}
      </p>
    </div>
    ${committed ? html`<p class="aside">Last commit ${ago(Date.parse(view.now) - Date.parse(committed))}</p>` : nothing}
  </section>`;
}

/** Names the hours of some runs, as in "2 hours are suspect (…)". */
function hoursThatAre(adjective, runs) {
  const spans = [];
  for (const {since, until} of runs) {
    spans.push([spans.at(-1)?.[1] === since ? spans.pop()[0] : since, until]);
  }
  const hours = runs.reduce((sum, run) => sum + run.hours, 0);
  const named = spans
    .slice(0, MOST_SPANS)
    .map(each => span(...each))
    .join('; ');
  const rest = spans.length > MOST_SPANS ? '; the Pipeline tab lists all' : '';
  return `${counted(hours, 'hour')} ${hours === 1 ? 'is' : 'are'} ${adjective} (${named}${rest})`;
}

function hourNotes(result) {
  if (result instanceof Failure) {
    return [`It is not known which hours are settled. ${result.message}`];
  }
  const suspect = result?.rows.filter(run => run.state === 'suspect') ?? [];
  const estimated = result?.rows.filter(run => run.estimated) ?? [];
  return [
    suspect.length &&
      `${hoursThatAre('suspect', suspect)}: a producer had stopped, so orders or payments may be missing.`,
    estimated.length &&
      `${hoursThatAre('estimated', estimated)}: some payments were seen only in a snapshot and count from their creation, or the window changed without the source.`,
  ];
}

function filterNotes({filters, screen}) {
  const has = input => filters.some(([key]) => key.startsWith(input));
  if (screen === 'pipeline') {
    return [filters.length && 'Filters do not apply to the pipeline.'];
  }
  return [
    has('payments') &&
      'An order passes a filter of the payments if an attempt in its window does. Orders with no attempt are left out.',
  ];
}

export function notes({address, view, results}) {
  if (address.screen === 'order') {
    return nothing;
  }
  const {weekBefore, stored} = view;
  const isCut = stored && Date.parse(weekBefore.from) < Date.parse(stored.from);
  const all = [
    ...hourNotes(results.get('hour-states')),
    ...filterNotes(address),
    address.isCompared &&
      `“Was” and dashed lines are for ${span(weekBefore.from, weekBefore.to)}${isCut ? ', which begins before the first stored order' : ''}.`,
  ];
  return html`<ul id="notes">
    ${all.filter(Boolean).map(note => html`<li>${note}</li>`)}
  </ul>`;
}
