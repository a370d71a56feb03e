// The charts over time. Behind each lies the state of its hours.

import {HOUR, byId, element} from './format.js';

const FONT = '11px Inter, system-ui, sans-serif';
const MOST_TICKS = 8;
const plots = new Map();

const colour = name => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();

/** Returns runs of hours that share a state, so that no seam shows between them. */
function runsOf(hours) {
  const runs = [];
  for (const [start, state] of Object.entries(hours)) {
    const last = runs.at(-1);
    if (last?.state === state && last.to === +start) {
      last.to += HOUR;
    } else {
      runs.push({from: +start, to: +start + HOUR, state});
    }
  }
  return runs;
}

function paintStates(plot, hours, tint) {
  const {ctx, bbox} = plot;
  const x = time =>
    Math.min(Math.max(plot.valToPos(time, 'x', true), bbox.left), bbox.left + bbox.width);
  ctx.save();
  for (const {from, to, state} of runsOf(hours)) {
    ctx.fillStyle = colour(state);
    ctx.globalAlpha = state === 'reconciled' ? tint / 2 : tint;
    ctx.fillRect(x(from), bbox.top, x(to) - x(from), bbox.height);
    ctx.globalAlpha = 1;
    ctx.fillRect(x(from), bbox.top + bbox.height, x(to) - x(from), 4 * devicePixelRatio);
  }
  ctx.restore();
}

function tooltip(view, lines, spell) {
  const tip = element('div', {className: 'tip', hidden: true});
  return plot => {
    const {idx, left} = plot.cursor;
    tip.hidden = idx == null;
    if (tip.hidden) {
      return;
    }
    const time = plot.data[0][idx];
    const values = lines.map(({label}, line) => {
      const value = plot.data[line + 1][idx];
      return `${label}: ${value == null ? '–' : spell(value)}`;
    });
    const hour = time - (time % HOUR);
    const state = (view.sales.hours[hour] ?? 'no orders') + (view.sales.estimated.includes(hour) ? ', estimated' : '');
    tip.textContent = [`${view.clock.dayAndTime(time)} · ${state}`, ...values].join('\n');
    plot.over.append(tip);
    const fits = left + tip.offsetWidth + 12 < plot.over.offsetWidth;
    tip.style.left = `${fits ? left + 12 : left - tip.offsetWidth - 12}px`;
  };
}

/** Ticks stand on the steps, which start at a round local time. */
function timeAxis({axis, clock}, times, width) {
  const room = Math.min(MOST_TICKS, width / 80);
  const every = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720, 1440]
    .map(minutes => minutes * 60_000)
    .find(gap => gap >= axis.step && (axis.to - axis.from) / gap <= room);
  const minutesIntoDay = time => clock.time(time).split(':').reduce((h, m) => 60 * h + +m);
  const stride = Math.ceil(times.length / room);
  const ticks = times.filter((time, index) =>
    every ? (minutesIntoDay(time) * 60_000) % every < axis.step : index % stride === 0);
  const label = time => (every && minutesIntoDay(time) > 0 ? clock.time(time) : clock.day(time));
  return {size: 26, gap: 9, grid: {show: false}, splits: () => ticks, values: () => ticks.map(label)};
}

/**
 * Draws lines, each {label, colour, at}, where at(start) gives a step's value. With a range, the
 * values are shares; without one they are volumes, drawn as areas from zero.
 */
export function drawChart(id, view, lines, {spell, tick, range}) {
  const holder = byId(id);
  const {from, to, step} = view.axis;
  const times = Array.from({length: Math.ceil((to - from) / step)}, (_, n) => from + n * step);
  const common = {font: FONT, stroke: colour('muted'), ticks: {show: false}};
  const options = {
    width: holder.clientWidth,
    height: holder.clientHeight,
    padding: [8, 14, 0, 0],
    legend: {show: false},
    cursor: {y: false, drag: {x: false, y: false}},
    scales: {
      x: {time: false, range: [from, Math.max(times.at(-1), from + step)]},
      y: {range: range ?? ((plot, least, most) => [0, (most || 1) * 1.08])},
    },
    axes: [
      {...common, ...timeAxis(view, times, holder.clientWidth)},
      {
        ...common,
        size: 44,
        space: 32,
        grid: {stroke: colour('line'), width: 1},
        values: (plot, ticks) => ticks.map(tick),
      },
    ],
    series: [{}, ...lines.map(line => ({
      stroke: colour(line.colour),
      fill: range ? undefined : `${colour(line.colour)}26`,
      width: range ? 2 : 1.5,
      // A value between two gaps has no line to lie on.
      points: {show: times.length < 30, size: 4, fill: colour(line.colour), filter: loners},
    }))],
    hooks: {
      drawClear: [plot => paintStates(plot, view.sales.hours, range ? 0.11 : 0.06)],
      setCursor: [tooltip(view, lines, spell)],
    },
  };
  // The volume of a step that is not over would look like a collapse.
  const isPartial = time => !range && time + step > to;
  const values = lines.map(line => times.map(time => (isPartial(time) ? null : line.at(time))));
  plots.get(id)?.destroy();
  plots.set(id, new uPlot(options, [times, ...values], holder));
}

function loners(plot, series, showAll) {
  const values = plot.data[series];
  const alone = index => values[index - 1] == null && values[index + 1] == null;
  return [...values.keys()].filter(index => values[index] != null && (showAll || alone(index)));
}
