// Spelling figures and times. The server gives each time as local ISO text with its offset, so
// the browser's own zone plays no part.

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');
const UNITS = [
  [DAY, 'd'],
  [HOUR, 'h'],
  [MINUTE, 'min'],
  [SECOND, 's'],
];

const orDash = spell => value => (value == null ? '–' : spell(value));
const number = options => orDash(new Intl.NumberFormat('en-US', options).format);

export const count = number({});
export const compact = number({notation: 'compact', maximumSignificantDigits: 3});
export const money = number({minimumFractionDigits: 2, maximumFractionDigits: 4});
export const share = number({style: 'percent', minimumFractionDigits: 1});
export const roundShare = number({style: 'percent', maximumFractionDigits: 2});

const signed = number({
  minimumFractionDigits: 1,
  maximumFractionDigits: 1,
  signDisplay: 'exceptZero',
});

/** Spells a difference of shares in percentage points. */
export const points = orDash(change => signed(100 * change).replace('-', '−'));

export const counted = (n, noun) => `${count(n)} ${noun}${n === 1 ? '' : 's'}`;

export const duration = orDash(millis => {
  const [size, unit] = UNITS.find(([each]) => Math.abs(millis) >= each) ?? [1, 'ms'];
  return `${+(millis / size).toFixed(1)} ${unit}`;
});

export const ago = millis => `${duration(Math.max(1, Math.round(millis / SECOND)) * SECOND)} ago`;

export const day = time => `${+time.slice(8, 10)} ${MONTHS[time.slice(5, 7) - 1]}`;
export const date = time => `${day(time)} ${time.slice(0, 4)}`;
export const clock = time => time.slice(11, 16);
export const seconds = time => clock(time) + (time[16] === ':' ? time.slice(16, 19) : ':00');
export const dayAndTime = orDash(time => `${day(time)} ${clock(time)}`);
export const exact = orDash(time => `${date(time)} ${seconds(time)}`);
export const offset = time => `UTC${time.match(/[+-][\d:]+$/)?.[0] ?? ''}`;

/** Spells a span of time whose end is not part of it. */
export function span(from, to) {
  if (clock(from) === '00:00' && clock(to) === '00:00') {
    const last = new Date(Date.parse(to.slice(0, 10)) - DAY).toISOString();
    return date(from) === date(last) ? date(from) : `${date(from)} – ${date(last)}`;
  }
  const time = each => clock(each) + (offset(from) === offset(to) ? '' : ` ${offset(each)}`);
  const end = date(from) === date(to) ? time(to) : `${date(to)} ${time(to)}`;
  return `${date(from)} ${time(from)} – ${end}`;
}

/** Spells a dimension's value, which may be absent. */
export const value = text => text || '(none)';

/** Takes a key such as orders.region. */
export const dimensionName = key => key.slice(key.indexOf('.') + 1);
