// Exact chances, which the server writes as fractions.

const PARTS = 10n ** 15n;

/** "25/36" as a number. The terms of a large pool's fraction are too long for a Number. */
export function chanceOf(fraction) {
  const [ways, all = 1n] = fraction.split("/").map(BigInt);
  // Rounded down, except that nothing possible becomes 0.
  const parts = (ways * PARTS) / all;
  return Number(parts === 0n && ways > 0n ? 1n : parts) / Number(PARTS);
}
