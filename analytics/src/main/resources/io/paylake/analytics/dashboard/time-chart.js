// Lays a card's rows over the steps of a period, with the state of each step's hours.

import {go} from './address.js';
import {weekBefore} from './card.js';
import {stepChart} from './chart.js';
import {
  DAY,
  MINUTE,
  clock,
  compact,
  date,
  day,
  dayAndTime,
  duration,
  offset,
  roundShare,
  share,
} from './format.js';

const LEAST_SETTLED_FIRST = ['suspect', 'open', 'sealed', 'reconciled'];
const ROUND_MINUTES = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720, 1440];

export const perStep = ({view}) => `per ${duration(view.period.stepMillis)}`;

/** A time stands at the start of its step, and a whole day's date under the step's middle. */
function ticksOf({steps, stepMillis}, room) {
  const minutesIntoDay = time =>
    clock(time)
      .split(':')
      .reduce((hours, minutes) => 60 * hours + +minutes);
  const every = minutes =>
    [...steps.keys()].filter(
      index => stepMillis === DAY || minutesIntoDay(steps[index]) % minutes === 0,
    );
  const round = ROUND_MINUTES.filter(minutes => minutes * MINUTE >= stepMillis).map(every);
  const indexes = round.find(each => each.length <= room) ?? round.at(-1);
  return indexes
    .filter((index, nth) => nth % Math.ceil(indexes.length / room) === 0)
    .map(index => ({
      at: stepMillis === DAY ? index : index - 0.5,
      label:
        stepMillis === DAY || clock(steps[index]) === '00:00'
          ? day(steps[index])
          : clock(steps[index]),
    }));
}

function stepsOf(axis, runs, newest) {
  const hasClockChange = new Set(axis.steps.map(offset)).size > 1;
  const hours = runs.map(run => ({...run, from: Date.parse(run.since), to: Date.parse(run.until)}));
  return axis.steps.map((start, index) => {
    const from = Math.max(Date.parse(start), Date.parse(axis.from));
    const to = Date.parse(axis.steps[index + 1] ?? axis.to);
    const own = hours.filter(run => run.from < to && from < run.to);
    const state = LEAST_SETTLED_FIRST.find(each => own.some(run => run.state === each));
    const end = newest && Date.parse(newest) < to ? newest : (axis.steps[index + 1] ?? axis.to);
    const isWhole =
      axis.stepMillis === DAY
        ? clock(end) === '00:00'
        : Date.parse(end) - Date.parse(start) === axis.stepMillis;
    const words = [
      axis.stepMillis === DAY
        ? date(start)
        : dayAndTime(start) + (hasClockChange ? ` ${offset(start)}` : ''),
      from > Date.parse(start) && `from ${clock(axis.from)}`,
      !isWhole && Date.parse(end) > from && `until ${clock(end)}`,
      state,
      own.some(run => run.estimated) && 'estimated',
    ];
    return {key: Date.parse(start), label: words.filter(Boolean).join(' · '), state};
  });
}

/** Returns a line of one column, and a dashed one for the week before if the rows have that. */
export function linesOf(rows, name, line) {
  const own = {...line, value: row => row?.[name]};
  const before = {
    ...line,
    label: `${line.label}, a week before`,
    colour: line.bars ? 'ink' : line.colour,
    bars: false,
    dashed: true,
    value: row => weekBefore(row, name),
  };
  return weekBefore(rows[0], name) === undefined ? [own] : [own, before];
}

/**
 * Each line has a label, a colour, spell, and value, which takes a step's row if it has one. Its
 * text, if it has one, says more than the value.
 */
export function timeChart(name, rows, lines, {address, view, results}, axis = view.period) {
  const isPeriod = axis === view.period;
  const steps = stepsOf(
    axis,
    (isPeriod && results.get('hour-states')?.rows) || [],
    isPeriod && view.stored?.to,
  );
  const byStep = new Map(rows.map(row => [Date.parse(row.step), row]));
  const stepRows = steps.map(step => byStep.get(step.key));
  const isShare = lines[0].spell === share;
  const zoom = (first, last) =>
    go(
      address.withPeriod({
        from: first ? axis.steps[first] : axis.from,
        to: axis.steps[last + 1] ?? axis.to,
      }),
    );
  return stepChart(name, {
    steps,
    lines: lines.map(({value, text, spell, ...line}) => ({
      ...line,
      values: stepRows.map(row => (value(row) == null ? null : +value(row))),
      texts: stepRows.map(text ?? (row => spell(value(row) ?? (isShare ? null : 0)))),
    })),
    ticks: room => ticksOf(axis, room),
    zoom: isPeriod ? zoom : undefined,
    isShare,
    spellTick: isShare ? roundShare : compact,
  });
}
