import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readCases, writeCases } from './case-file'

const casesIn = (...args) => readCases(...args).cases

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
  ['rows pasted under commas', 'city,cost\n"Graz, Styria","1,5"\nLinz\t2'],
  ['only pasted rows under its header', 'city;cost\nGraz, Styria\t1,5\nLinz\t2\n'],
  ['a pasted header', 'city,cost\n"Graz, Styria","1,5"\nCity\tCost\nLinz\t2'],
  ['JSON', JSON.stringify([CASES[0], CASES[1]], null, 2)],
  ['JSONL', `${CASES.map((values) => JSON.stringify(values)).join('\r\n\r\n')}\n`],
])('a file with %s loads as a clean one does', (_, text) => {
  expect(casesIn(text, ['City'])).toEqual(CASES)
})

test('one column keeps its commas, under a title too', () => {
  expect(casesIn('My cases\nCITY\nGraz, Styria\nLinz', ['city'])).toEqual([
    { CITY: 'Graz, Styria' },
    { CITY: 'Linz' },
  ])
})

test('with no column wanted yet, a title is still skipped', () => {
  expect(casesIn('My cases\ncity;cost\nGraz, Styria;1,5\nLinz;2')).toEqual(CASES)
  expect(casesIn('city\nGraz, Styria\nLinz')).toEqual([{ city: 'Graz, Styria' }, { city: 'Linz' }])
})

test.each([
  ['', /empty/],
  ['city,cost\n', /no cases/],
  ['town,cost\nGraz,1', /No row has the column city/],
  ['city,City\nGraz,Linz', /Two columns are named "city"/],
  ['city,cost\nGraz,1,5', /Row 2 has more cells/],
  ['city,cost\n"Graz,1\nLinz,2', /Row 2 has a quote/],
  ['city\nGraz\nLinz\t2', /Row 3 has more cells/],
  ['city,cost\nGraz,1Linz\t2', /Row 2 has both "," and a tab/],
  ['city\tcost\nGraz\t1\nLinz,2', /Row 3 has "," between its cells, and the header has a tab/],
  ['city,cost\nGraz,1\ncost\tcity\n2\tLinz', /Row 3 is a header with its columns in another order/],
  ['[[{"role": "user", "content": "Hi"}]]', /Case 1: It is a message list/],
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
      expect(casesIn(writeCases(cases), ['a'])).toEqual(cases)
    },
  )
  fc.assert(property, { seed: 4747, numRuns: 500 })
})

test('a quote inside a cell between tabs is text', () => {
  expect(casesIn('city\tn\n"Big" Apple\t1')).toEqual([{ city: '"Big" Apple', n: '1' }])
})

test('a pasted row keeps the commas and line breaks in its cells', () => {
  expect(casesIn('q,a\nOne,1\nHi, there\tYes\nTwo\t"Up,\ndown"\nThree\t')).toEqual([
    { q: 'One', a: '1' },
    { q: 'Hi, there', a: 'Yes' },
    { q: 'Two', a: 'Up,\ndown' },
    { q: 'Three', a: '' },
  ])
})

test('units and totals are left out, and the user is told', () => {
  expect(readCases('city,warmth\n,°C\nGraz,21\nLinz,19\nTotal,40')).toEqual({
    cases: [
      { city: 'Graz', warmth: '21' },
      { city: 'Linz', warmth: '19' },
    ],
    notes: [
      'Row 2 (°C) is left out, since it looks like a row of units.',
      'Row 5 (Total, 40) is left out, since it looks like a total.',
    ],
  })
})

test.each([
  'word,letters\ntotal,5\napple,5',
  'word,german\napple,Apfel\ntotal,gesamt',
  'unit,name\nkg,kilogram\nm,metre',
  'unit,factor\nkg,1000\ng,1',
])('every row of %j is a case', (text) => {
  expect(casesIn(text)).toHaveLength(2)
})

test.each([
  [[{ vars: { q: 'Hi' }, assert: [{ type: 'is-json' }], tags: ['a'] }]],
  [[{ q: 'Apple' }, { q: 'Total' }]],
  [[{ q: ' padded ' }, { q: '' }]],
])('%j, which a table would change, is written as JSONL', (cases) => {
  expect(casesIn(writeCases(cases))).toEqual(cases)
})

test('a written case with a list of texts reads back as one case', () => {
  const cases = [{ vars: { tools: ['find', 'book'] }, tags: ['travel'] }, { city: 'Graz' }]
  expect(casesIn(writeCases(cases))).toEqual(cases)
})
