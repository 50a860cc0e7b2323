// A Bloom filter of every run of up to three characters in a text. It can rule out that the text holds
// a string, so that the text need not be read. It knows nothing of words, and so serves any script.
// Search libraries index whole words: they miss a part of an id or of a sentence in Chinese, cannot check a phrase
// without the text, and must hold their whole index in memory before the first answer.

const LONGEST_GRAM = 3
/** With one byte for each gram, a gram that is absent passes about once in fifty times. */
const BITS_SET = 5

/** The hashes of a text's grams. */
export function gramsOf(text: string, grams = new Set<number>()): Set<number> {
  for (let start = 0; start < text.length; start++) {
    const end = Math.min(start + LONGEST_GRAM, text.length)
    let hash = 1

    for (let place = start; place < end; place++) {
      hash = mix(hash ^ text.charCodeAt(place))
      grams.add(hash >>> 2)
    }
  }
  return grams
}

export function filterOf(grams: ReadonlySet<number>): Uint8Array {
  const filter = new Uint8Array(grams.size + 1)

  for (const gram of grams) {
    for (let nth = 0; nth < BITS_SET; nth++) {
      const bit = bitOf(filter, gram, nth)
      filter[bit >> 3] = (filter[bit >> 3] ?? 0) | (1 << (bit & 7))
    }
  }
  return filter
}

/** It is never false for a text that has all these grams. */
export function mayHold(filter: Uint8Array, grams: Iterable<number>): boolean {
  for (const gram of grams) {
    for (let nth = 0; nth < BITS_SET; nth++) {
      const bit = bitOf(filter, gram, nth)
      if (((filter[bit >> 3] ?? 0) & (1 << (bit & 7))) === 0) return false
    }
  }
  return true
}

function bitOf(filter: Uint8Array, gram: number, nth: number): number {
  return (mix(gram + nth * 0x10001) >>> 1) % (filter.length * 8)
}

function mix(value: number): number {
  const spread = Math.imul(value ^ (value >>> 15), 0x9e3779b1)
  return Math.imul(spread ^ (spread >>> 13), 0x85ebca6b)
}
