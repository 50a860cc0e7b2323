import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readCases, writeCases } from './case-file'

const CASES = [
  { city: 'Graz, Styria', cost: '1,5' },
  { city: 'Linz', cost: '2' },
]

test.each([
  ['commas', 'city,cost\n"Graz, Styria","1,5"\nLinz,2'],
  ['semicolons, a BOM and CRLF', '\uFEFFcity;cost\r\nGraz, Styria;1,5\r\nLinz;2\r\n'],
  ['tabs and CR', 'city\tcost\rGraz, Styria\t1,5\rLinz\t2'],
  ['blank rows and columns', '\n;;;\n;city;cost;\n;;;\n;Graz, Styria;1,5;\n\n;Linz;2;\n;;;'],
  ['a title and a note', 'Cities, by cost;\nExported, 2026\n\ncity;cost\nGraz, Styria;1,5\nLinz;2'],
  ['a title that is the name of a column', 'city\ncity;cost\nGraz, Styria;1,5\nLinz;2'],
  ['a separator line and spaces', 'sep=;\n city ; cost \nGraz, Styria ; 1,5\nLinz; 2'],
  ['Markdown rules', '| city | cost |\n|---|--:|\n| Graz, Styria | 1,5 |\n| Linz | 2 |'],
  ['a code fence', '```csv\ncity;cost\nGraz, Styria;1,5\nLinz;2\n```\n'],
  ['JSON', JSON.stringify([CASES[0], { city: 'Linz', cost: 2 }], null, 2)],
  ['JSONL', `${CASES.map((values) => JSON.stringify(values)).join('\r\n\r\n')}\n`],
])('a file with %s loads as a clean one does', (_, text) => {
  expect(readCases(text, ['City'])).toEqual(CASES)
})

test('one column keeps its commas, under a title too', () => {
  expect(readCases('My cases\nCITY\nGraz, Styria\nLinz', ['city'])).toEqual([
    { CITY: 'Graz, Styria' },
    { CITY: 'Linz' },
  ])
})

test('with no column wanted yet, a title is still skipped', () => {
  expect(readCases('My cases\ncity;cost\nGraz, Styria;1,5\nLinz;2')).toEqual(CASES)
  expect(readCases('city\nGraz, Styria\nLinz')).toEqual([
    { city: 'Graz, Styria' },
    { city: 'Linz' },
  ])
})

test.each([
  ['', /empty/],
  ['city,cost\n', /no cases/],
  ['town,cost\nGraz,1', /No row has the column city/],
  ['city,City\nGraz,Linz', /Two columns are named "city"/],
  ['city,cost\nGraz,1,5', /Row 2 has more cells/],
  ['city,cost\n"Graz,1\nLinz,2', /Row 2 has a quote/],
  ['city\nM\uFFFDnchen', /not UTF-8/],
  ['{"city": "Graz"}\n{"city"', /line 2/],
  ['[{"city": "Graz"}, 5]', /Case 2: Expected an object/],
])('%j is refused with its cause', (text, message) => {
  expect(() => readCases(text, ['city'])).toThrow(message)
})

test('cases that are written as a table read back the same', () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a,;"\n\t|é') }).map((text) => `x${text}x`)
  const property = fc.property(
    fc.array(fc.record({ a: cell, b: cell }, { noNullPrototype: true }), { minLength: 1 }),
    (cases) => {
      expect(readCases(writeCases(cases), ['a'])).toEqual(cases)
    },
  )
  fc.assert(property, { seed: 4747, numRuns: 500 })
})

test('a quote inside a cell between tabs is text', () => {
  expect(readCases('city\tn\n"Big" Apple\t1')).toEqual([{ city: '"Big" Apple', n: '1' }])
})
