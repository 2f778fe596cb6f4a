// Statistics and settings.

/** @typedef {Record<string, number>} Figures */

/**
 * Interpolates between ranks.
 * @param {number[]} values
 * @param {number} share
 */
export function quantile(values, share) {
  if (values.length === 0) throw new Error("nothing was measured");
  const sorted = values.toSorted((a, b) => a - b);
  const rank = share * (sorted.length - 1);
  const [below, above] = [sorted[Math.floor(rank)], sorted[Math.ceil(rank)]];
  return below + (above - below) * (rank % 1);
}

/** @param {number[]} values */
export const median = (values) => quantile(values, 0.5);

/** @param {number[]} values */
export const sum = (values) => values.reduce((a, b) => a + b, 0);

/**
 * @param {string} name An environment variable.
 * @param {number} usual
 */
export function count(name, usual) {
  const value = process.env[name];
  if (value && !/^[1-9]\d*$/.test(value)) throw new Error(`${name} must be a whole number above 0`);
  return value ? Number(value) : usual;
}
