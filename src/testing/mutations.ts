import fc from 'fast-check'

export const FUZZING = {
  seed: Number(process.env.PROPERTY_SEED ?? 1),
  numRuns: Number(process.env.PROPERTY_RUNS ?? 150),
}

const ODD = [
  null,
  true,
  0,
  -1,
  0.5,
  1e308,
  '',
  'x',
  '__proto__',
  '{{',
  '\uD800',
  [],
  [[]],
  [null],
  {},
  { type: 'text' },
]

function pathsIn(value, path = []) {
  const inner = value instanceof Object ? Object.entries(value) : []
  return [path, ...inner.flatMap(([key, item]) => pathsIn(item, [...path, key]))]
}

/** A list of JSON values, with a few of the values inside replaced, dropped, or copied from elsewhere. */
export function mutated(values) {
  const paths = pathsIn(values).slice(1)
  const at = (root, path) => path.reduce((value, key) => value?.[key], root)
  const place = fc.noBias(fc.nat(paths.length - 1)).map((index) => paths[index])
  const substitute = fc.oneof(
    fc.constantFrom(undefined, ...ODD),
    place.map((path) => at(values, path)),
  )

  return fc.array(fc.tuple(place, substitute), { minLength: 1, maxLength: 3 }).map((changes) => {
    const copy = structuredClone(values)
    for (const [path, value] of changes) {
      const parent = at(copy, path.slice(0, -1))
      if (parent instanceof Object) parent[path.at(-1)] = structuredClone(value)
    }
    return copy.filter((value) => value !== undefined)
  })
}

/** Bytes with a stretch cut out, and a few others in its place. */
export function spliced(bytes) {
  return fc
    .tuple(fc.noBias(fc.nat(bytes.length)), fc.nat(20), fc.uint8Array({ maxLength: 4 }))
    .map(([from, length, added]) =>
      Buffer.concat([bytes.subarray(0, from), added, bytes.subarray(from + length)]),
    )
}
