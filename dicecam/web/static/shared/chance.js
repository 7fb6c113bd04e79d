// Exact chances, which the server writes as fractions.

const PARTS = 10n ** 15n;

/** "25/36" as a number. The terms of a large pool's fraction are too long for a Number. */
export function chanceOf(fraction) {
  const [ways, all = 1n] = fraction.split("/").map(BigInt);
  return Number((ways * PARTS) / all) / Number(PARTS);
}
