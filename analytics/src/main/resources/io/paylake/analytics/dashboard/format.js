// Spelling figures and times, and making elements. Text is only ever added as text nodes.

const LOCALE = 'en-GB';
const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;

const number = options => new Intl.NumberFormat('en-US', options).format;
export const count = number({});
export const compact = number({notation: 'compact', maximumSignificantDigits: 3});
export const money = number({minimumFractionDigits: 2, maximumFractionDigits: 4});
export const share = number({style: 'percent', minimumFractionDigits: 1});
export const percent = (part, whole) => (whole ? share(part / whole) : '–');

export function duration(millis) {
  const [size, unit] = [[24 * HOUR, 'd'], [HOUR, 'h'], [MINUTE, 'min'], [1000, 's']]
    .find(([each]) => millis >= each) ?? [1, 'ms'];
  return `${+(millis / size).toFixed(1)} ${unit}`;
}

/** Returns ways to spell an instant in a zone, which is a region or a fixed offset. */
export function clockOf(zone) {
  const timeZone = zone === 'Z' ? 'UTC' : zone.replace(/^(UTC|GMT|UT)(?=[+-])/, '');
  const spell = options => new Intl.DateTimeFormat(LOCALE, {timeZone, ...options}).format;
  const day = {day: 'numeric', month: 'short'};
  const time = {hour: '2-digit', minute: '2-digit'};
  return {
    zone: timeZone,
    day: spell(day),
    time: spell(time),
    dayAndTime: spell({...day, ...time}),
    full: spell({...day, year: 'numeric', ...time}),
    exact: spell({...day, ...time, second: '2-digit'}),
  };
}

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const byId = id => document.getElementById(id);
export const show = (id, ...children) => byId(id).replaceChildren(...children);
