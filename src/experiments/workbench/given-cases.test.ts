import { expect, test } from 'vitest'
import { parseExperiment } from '../../formats/experiment-file'
import { shapeOf } from './case-fields'
import { readGivenCases } from './given-cases'

const read = (text, prompt = '{{message}}', origin = 'paste') =>
  readGivenCases(text, shapeOf(parseExperiment({ prompt })), origin)

test.each([
  ['one column', 'Hi, there\r\n"Two\r\nlines"\r\n', ['Hi, there', 'Two\nlines']],
  ['one column under its name', 'Message\nHi, there\nBye', ['Hi, there', 'Bye']],
  ['one column under another name', 'Question\nHi, there', ['Hi, there']],
  ['lines that begin with a quotation', '"Hi" he said\nBye', ['"Hi" he said', 'Bye']],
  ['JSON with another name', '[{"q": "Hi"}]', ['Hi']],
])('a paste of %s gives a message for each row', (_, text, messages) => {
  expect(read(text).cases.map((one) => Object.values(one)[0])).toEqual(messages)
  expect(Object.keys(read(text).cases[0]).join().toLowerCase()).toBe('message')
})

test('columns with no header fill the variables in their order, and the user is told', () => {
  const cases = [{ city: 'Graz', day: 'Monday' }]

  expect(read('Graz\tMonday', '{{city}} on {{day}}?')).toEqual({
    cases,
    notes: [expect.stringMatching(/no header.*city, day/)],
  })
  expect(read('Graz;4.1.', '{{city}} on {{day}}?', 'file').cases).toEqual([
    { city: 'Graz', day: '4.1.' },
  ])
})

test('the column that plainly holds the message fills it, and assertions stay', () => {
  expect(read('id\tquestion\t__expected\n1\tWhy?\tSo')).toEqual({
    cases: [{ id: '1', message: 'Why?', __expected: 'So' }],
    notes: ['The column “question” fills {{message}}.'],
  })
})

test('columns that do not fit are kept, with what to do about them', () => {
  expect(read('city,day\nGraz,Monday', '{{message}}', 'file')).toEqual({
    cases: [{ city: 'Graz', day: 'Monday' }],
    notes: [expect.stringMatching(/No column fills \{\{message\}\}.*\{\{city\}\}, \{\{day\}\}/)],
  })
})

test('conversations need no column for the prompt', () => {
  expect(read('{"vars": {"shop": "A"}, "turns": ["Hi"]}')).toEqual({
    cases: [{ vars: { shop: 'A' }, turns: ['Hi'] }],
    notes: [],
  })
})

test('a broken table under a header is refused, and not taken line by line', () => {
  expect(() => read('message,want\n"Open,x\nB,y')).toThrow(/quote/)
})
