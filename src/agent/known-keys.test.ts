import { expect, test } from 'vitest'
import { KnownKeys } from './known-keys'

const KEY = 'sk-made/up+0123456789'

test('a key is taken out wherever it stands, and all else is left as it is', () => {
  const file = new Blob([KEY])
  const given = {
    [KEY]: [`a ${KEY} b ${KEY}`, 7, null],
    url: `?k=${encodeURIComponent(KEY)}`,
    file,
  }

  expect(new KnownKeys([KEY]).removeFrom(given)).toEqual({
    '[key]': ['a [key] b [key]', 7, null],
    url: '?k=[key]',
    file,
  })
  expect(given[KEY][0]).toContain(KEY)
})

test('a value with no key in it is given back itself', () => {
  const given = { list: [{ text: 'sk-other' }, Number.NaN] }
  expect(new KnownKeys([KEY]).removeFrom(given)).toBe(given)
})

test('a key that begins with another goes whole', () => {
  expect(new KnownKeys([KEY, `${KEY}-more`]).removeFrom(`${KEY}-more`)).toBe('[key]')
})

test('a placeholder is no key, and a short password is one', () => {
  const keys = new KnownKeys(['', 'ollama', 'not-needed', 'sk-1234', 'hunter2hu', KEY])
  expect(keys.list).toEqual(['hunter2hu', KEY])
})
