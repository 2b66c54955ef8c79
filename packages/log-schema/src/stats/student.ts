// Student's t distribution.

/** Past this it is the normal distribution, to three digits. */
const MOST_FREEDOM = 2000;
const HALVINGS = 50;

/** The t that is exceeded, to either side, with the chance `alpha`. `freedom` is a whole number. */
export function criticalT(alpha: number, freedom: number = MOST_FREEDOM): number {
  const df = Math.min(freedom, MOST_FREEDOM);
  let [low, high] = [0, Math.PI / 2];
  for (let i = 0; i < HALVINGS; i++) {
    const angle = (low + high) / 2;
    if (chanceWithin(angle, df) < 1 - alpha) low = angle;
    else high = angle;
  }
  return Math.sqrt(df) * Math.tan(low);
}

/** The chance of |t| < √df · tan(angle), by the finite series of Abramowitz and Stegun, 26.7.3 and 26.7.4. */
function chanceWithin(angle: number, df: number): number {
  const isOdd = df % 2 === 1;
  const cosine = Math.cos(angle);
  let sum = 0;
  let term = isOdd ? cosine : 1;
  for (let power = Number(isOdd); power <= df - 2; power += 2) {
    sum += term;
    term *= (cosine ** 2 * (power + 1)) / (power + 2);
  }
  return isOdd ? (2 / Math.PI) * (angle + Math.sin(angle) * sum) : Math.sin(angle) * sum;
}
