/** Numbers from 0 to 1 that depend only on the seed. */
export function seededRandom(seed) {
  let state = seed

  return () => {
    state = (state + 0x9e3779b9) | 0
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad)
    const more = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97)
    return ((more ^ (more >>> 15)) >>> 0) / 2 ** 32
  }
}
