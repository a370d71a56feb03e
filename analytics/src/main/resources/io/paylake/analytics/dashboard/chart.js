// The element <step-chart>, whose values a mouse, a finger and the keyboard can all read.
//
// Its property chart has:
//   steps   each {key, label, state}
//   lines   each {label, colour, values, texts, bars, dashed}, with a value and a text for each step
//   ticks   gives at most so many {at, label} for the axis
//   zoom    is called with the first and last step of a selection, if the chart can zoom
//   isShare, spellTick

import {html, nothing, render} from './lit/lit-html.js';
import {drawChart} from './plot.js';

const LEAST_DRAG_PIXELS = 8;
const DARK = matchMedia('(prefers-color-scheme: dark)');

class StepChart extends HTMLElement {
  #chart;
  #drawn;
  #plot;
  #at = null;
  #anchor = null;
  #pressedX = null;
  #resizes = new ResizeObserver(() => this.#draw());
  #redraw = () => this.#draw();

  constructor() {
    super();
    this.addEventListener('pointerdown', this.#press);
    this.addEventListener('pointermove', this.#point);
    this.addEventListener('pointerup', this.#release);
    this.addEventListener('pointercancel', this.#forget);
    this.addEventListener('pointerleave', event => event.pointerType === 'mouse' && this.#forget());
    this.addEventListener('keydown', this.#key);
    this.addEventListener('focus', () => this.#mark(this.#at ?? this.#last));
    this.addEventListener('blur', this.#forget);
  }

  connectedCallback() {
    this.#resizes.observe(this);
    DARK.addEventListener('change', this.#redraw);
  }

  disconnectedCallback() {
    this.#resizes.disconnect();
    DARK.removeEventListener('change', this.#redraw);
    this.#plot?.destroy();
    this.#plot = null;
  }

  /** A refresh keeps the reader on the same step, even if that has moved. */
  set chart(chart) {
    const moved = index => {
      const found = chart.steps.findIndex(step => step.key === this.#chart?.steps[index]?.key);
      return found < 0 ? null : found;
    };
    [this.#at, this.#anchor] = [moved(this.#at), moved(this.#anchor)];
    this.#chart = chart;
    const drawn = JSON.stringify(chart);
    if (drawn !== this.#drawn) {
      this.#drawn = drawn;
      this.#draw();
    }
  }

  get #last() {
    return this.#chart.steps.length - 1;
  }

  #draw() {
    if (this.clientWidth > 0) {
      this.#plot?.destroy();
      this.#plot = drawChart(this, this.#chart);
    }
    this.#mark(this.#at);
  }

  #stepAt({clientX}) {
    const {left, width} = this.#plot.over.getBoundingClientRect();
    return Math.floor(((clientX - left) / width) * (this.#last + 1));
  }

  #press = event => {
    if (event.button === 0) {
      this.setPointerCapture(event.pointerId);
      this.#anchor = null;
      this.#pressedX = event.clientX;
      this.#point(event);
    }
  };

  #point = event => {
    const isDrag =
      this.#pressedX != null && Math.abs(event.clientX - this.#pressedX) >= LEAST_DRAG_PIXELS;
    if (isDrag && this.#chart.zoom) {
      this.#anchor ??= this.#within(this.#stepAt({clientX: this.#pressedX}));
    }
    this.#mark(this.#stepAt(event));
  };

  #release = () => {
    this.#pressedX = null;
    if (this.#anchor != null) {
      this.#zoom();
    }
  };

  #forget = () => {
    this.#pressedX = this.#anchor = null;
    this.#mark(null);
  };

  #key = event => {
    const at = this.#at ?? this.#last;
    const moves = {
      ArrowLeft: at - 1,
      ArrowDown: at - 1,
      ArrowRight: at + 1,
      ArrowUp: at + 1,
      PageDown: at - 10,
      PageUp: at + 10,
      Home: 0,
      End: this.#last,
    };
    if (event.key in moves && !event.altKey && !event.metaKey) {
      event.preventDefault();
      this.#anchor = event.shiftKey && this.#chart.zoom ? (this.#anchor ?? at) : null;
      this.#mark(moves[event.key]);
    } else if (event.key === 'Enter') {
      this.#at = at;
      this.#zoom();
    } else if (event.key === 'Escape') {
      this.#forget();
    }
  };

  #selection() {
    return [this.#anchor ?? this.#at, this.#at].sort((a, b) => a - b);
  }

  #zoom() {
    const selection = this.#selection();
    this.#forget();
    this.#chart.zoom?.(...selection);
  }

  #within(index) {
    return Math.max(0, Math.min(this.#last, index));
  }

  /** Puts the reader on a step, or on none, and says its values. */
  #mark(index) {
    const {steps, lines} = this.#chart;
    this.#at = index == null ? null : this.#within(index);
    const at = this.#at ?? this.#last;
    const texts = [steps[at].label, ...lines.map(line => `${line.label}: ${line.texts[at]}`)];
    this.ariaValueMax = this.#last;
    this.ariaValueNow = at;
    this.ariaValueText = texts.join('; ');
    if (this.#plot) {
      render(this.#at == null ? nothing : this.#marker(texts), this.#plot.over);
    }
  }

  #marker(texts) {
    const [first, last] = this.#selection();
    const percent = steps => `${(100 * steps) / (this.#last + 1)}%`;
    return html`<div
        class="selection"
        .style=${`left: ${percent(first)}; width: ${percent(last + 1 - first)}`}
      ></div>
      <div class="tip ${this.#at > this.#last / 2 ? 'left' : 'right'}">${texts.join('\n')}</div>`;
  }
}

customElements.define('step-chart', StepChart);

const swatch = (name, label) => html`<li .style=${`--swatch: var(--${name})`}>${label}</li>`;

/** Shows a chart with its legend. */
export function stepChart(name, chart) {
  const lines = chart.lines.filter(line => !line.dashed);
  const states = new Set(chart.steps.map(step => step.state).filter(Boolean));
  const help = `Arrow keys read the values.${chart.zoom ? ' With Shift they select, and Enter zooms in.' : ''}`;
  return html`<step-chart
      role="slider"
      tabindex="0"
      aria-label="Chart of ${name}. ${help}"
      aria-valuemin="0"
      .chart=${chart}
    ></step-chart>
    <ul class="legend">
      ${lines.length > 1 ? lines.map(line => swatch(line.colour, line.label)) : nothing}
    </ul>
    <ul class="legend states">
      ${[...states].map(state => swatch(state, chart.stateNames?.[state] ?? state))}
    </ul>`;
}
