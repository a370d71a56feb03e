// Draws a chart with uPlot. Its steps stand at 0, 1, 2 and so on, so a day of 25 hours is a step
// like any other.

const FONT = '11px Inter, system-ui, sans-serif';
const TICK_PIXELS = 72;

const colour = name => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();

/** Paints each step's state as a strip under it, and as a tint behind it unless it is settled. */
function paintStates(plot, steps) {
  const {ctx, bbox} = plot;
  const edge = index => Math.round(plot.valToPos(index - 0.5, 'x', true));
  ctx.save();
  steps.forEach(({state}, index) => {
    if (state) {
      const width = edge(index + 1) - edge(index);
      ctx.fillStyle = colour(state);
      ctx.globalAlpha = state === 'open' || state === 'suspect' ? 0.14 : 0;
      ctx.fillRect(edge(index), bbox.top, width, bbox.height);
      ctx.globalAlpha = 1;
      ctx.fillRect(
        edge(index),
        bbox.top + bbox.height + devicePixelRatio,
        width,
        3 * devicePixelRatio,
      );
    }
  });
  ctx.restore();
}

/** A value between two gaps has no line to lie on, so it gets a point. */
function loners(plot, series, showAll) {
  const values = plot.data[series];
  const isAlone = index => values[index - 1] == null && values[index + 1] == null;
  return [...values.keys()].filter(index => values[index] != null && (showAll || isAlone(index)));
}

function seriesOf(line, steps) {
  const stroke = colour(line.colour);
  if (line.bars) {
    const paths = uPlot.paths.bars({size: [steps.length > 60 ? 1 : 0.8, 48]});
    return {paths, fill: stroke, width: 0, points: {show: false}};
  }
  const points = {show: steps.length < 30 && !line.dashed, size: 5, fill: stroke, filter: loners};
  return {stroke, width: line.dashed ? 1.25 : 2, dash: line.dashed ? [4, 4] : undefined, points};
}

function rangeOf({isShare, lines}) {
  return isShare && !lines.some(line => line.bars)
    ? (plot, least, most) => [Math.max(0, least - 0.05), Math.min(1, (most ?? 1) + 0.05)]
    : (plot, least, most) => [0, Math.min((most || 1) * 1.05, isShare ? 1 : Infinity)];
}

/** Fills a holder with a chart, as chart.js describes it. */
export function drawChart(holder, chart) {
  const {steps, lines} = chart;
  const ticks = chart.ticks(Math.max(2, Math.floor(holder.clientWidth / TICK_PIXELS) - 1));
  const axis = {font: FONT, stroke: colour('muted')};
  const options = {
    width: holder.clientWidth,
    height: holder.clientHeight,
    padding: [8, 18, 0, 0],
    legend: {show: false},
    cursor: {show: false},
    scales: {x: {time: false, range: [-0.5, steps.length - 0.5]}, y: {range: rangeOf(chart)}},
    axes: [
      {
        ...axis,
        size: 26,
        gap: 2,
        grid: {show: false},
        ticks: {stroke: colour('all'), width: 1, size: 8},
        splits: () => ticks.map(tick => tick.at),
        values: () => ticks.map(tick => tick.label),
      },
      {
        ...axis,
        size: 46,
        space: 30,
        ticks: {show: false},
        grid: {stroke: colour('line'), width: 1},
        values: (self, values) => values.map(chart.spellTick),
      },
    ],
    series: [{}, ...lines.map(line => seriesOf(line, steps))],
    hooks: {drawClear: [self => paintStates(self, steps)]},
  };
  return new uPlot(options, [[...steps.keys()], ...lines.map(line => line.values)], holder);
}
