// Writes times for reading. A script has them exact, as `30000000001ns`.

/** @type {Record<string, number>} */
const NANOS = { ns: 1, us: 1e3, ms: 1e6, s: 1e9 };

/** @type {(amount: number) => number} */
const rounded = (amount) => Math.round(amount * 1000) / 1000;

/** @param {number} nanos */
function spell(nanos) {
  if (nanos === 0) return "0s";
  if (nanos < NANOS.us) return `${nanos}ns`;
  if (nanos < NANOS.ms) return `${rounded(nanos / NANOS.us)}us`;
  if (nanos < NANOS.s) return `${rounded(nanos / NANOS.ms)}ms`;
  const millis = Math.round(nanos / NANOS.ms);
  const parts = { d: Math.floor(millis / 86_400_000), h: Math.floor(millis / 3_600_000) % 24, min: Math.floor(millis / 60_000) % 60, s: (millis % 60_000) / 1000 };
  return Object.entries(parts).flatMap(([unit, amount]) => (amount ? [amount + unit] : [])).join(" ");
}

/**
 * The text with the time at its end rounded: `833316683333ns` becomes `13min 53.317s`.
 * @param {string} text
 */
export const readable = (text) =>
  text.replace(/(?<=^|\s)(\d+)(ns|us|ms|s)$/, (_, amount, unit) => spell(Number(amount) * NANOS[unit]));

/**
 * The same for a line of script, in which only these two words take a time.
 * @param {string} line
 */
export const readableLine = (line) => (/^(advance|set) /.test(line) ? readable(line) : line);
