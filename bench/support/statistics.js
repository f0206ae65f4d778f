/** Interpolates between the two nearest values. */
export function quantile(values, share) {
  const sorted = values.toSorted((a, b) => a - b);
  const position = (sorted.length - 1) * share;
  const [below, above] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return below + (above - below) * (position % 1);
}

export function median(values) {
  return quantile(values, 0.5);
}

/** What each round of `times` took beyond the same round of `baseline`. */
export function added(times, baseline) {
  return times.map((time, round) => time - baseline[round]);
}

/** A seeded source of numbers in [0, 1), so that orders and inputs are the same in every run. */
export function seededRandom(seed = 1) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/**
 * The ratio of two medians, with a 90% bootstrap interval that keeps the rounds paired. A denominator that is not
 * above zero makes the ratio NaN, which meets no target.
 */
export function ratio(numerators, denominators) {
  const over = (rounds) => {
    const denominator = median(rounds.map((round) => denominators[round]));
    return denominator > 0 ? median(rounds.map((round) => numerators[round])) / denominator : Number.NaN;
  };
  const random = seededRandom();
  const rounds = [...numerators.keys()];
  const resampled = Array.from({ length: 1000 }, () => over(rounds.map(() => Math.floor(random() * rounds.length))));
  const interval = resampled.some(Number.isNaN)
    ? {}
    : { low: quantile(resampled, 0.05), high: quantile(resampled, 0.95) };
  return { value: over(rounds), ...interval };
}
