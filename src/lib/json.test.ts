import fc from 'fast-check'
import { expect, test } from 'vitest'
import { canonicalJson, parseJson, stringifyJson } from './json'

const RUNS = { seed: 4747, numRuns: 300 }

test('any integer is written back digit for digit, whatever is beside it', () => {
  const property = fc.property(fc.bigInt(), fc.jsonValue(), (integer, other) => {
    const text = `{"__proto__":[${integer}],"a":${JSON.stringify(other)},"b":"\\"${integer}n"}`
    expect(stringifyJson(parseJson(text))).toBe(text)
  })
  fc.assert(property, RUNS)
})

test('what JSON.stringify wrote is read as JSON.parse reads it', () => {
  const property = fc.property(fc.double({ min: 1e15, max: 1e22 }), fc.jsonValue(), (...values) => {
    const text = JSON.stringify(values)
    expect(parseJson(text)).toEqual(JSON.parse(text))
  })
  fc.assert(property, RUNS)
})

test('the last of two equal keys counts, and canonical JSON tells neighbours apart', () => {
  expect(canonicalJson(parseJson('{"b": 1, "b": 9007199254740993, "a": 9007199254740992}'))).toBe(
    '{"a":9007199254740992,"b":9007199254740993}',
  )
})
