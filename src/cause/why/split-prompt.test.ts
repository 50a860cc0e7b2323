import { expect, test } from 'vitest'
import { splitPrompt, withoutPieces } from './split-prompt'

const piecesOf = (prompt) => splitPrompt(prompt).map(({ start, end }) => prompt.slice(start, end))

test('a prompt is split at its blank lines, and a short paragraph stays whole', () => {
  expect(piecesOf('Be kind. Be brief.\n- Always\r\n\r\nBe kind.\n')).toEqual([
    'Be kind. Be brief.\n- Always',
    'Be kind.',
  ])
})

test('a prompt with no blank line is split into lines, and a wrapped line stays whole', () => {
  expect(piecesOf('Rules:\n- Refund what the\n  order shows.\n- Be kind')).toEqual([
    'Rules:',
    '- Refund what the\n  order shows.',
    '- Be kind',
  ])
})

test('a prompt of one line is split into sentences', () => {
  expect(
    piecesOf('Pay 1.5 euros, e.g. by card. Ask {{user.name}} first! 簡潔に。丁寧に。'),
  ).toEqual(['Pay 1.5 euros, e.g. by card.', 'Ask {{user.name}} first!', '簡潔に。', '丁寧に。'])
})

test('a huge paragraph is split even if it has no sentences, and nothing is lost', () => {
  const prompt = `Be kind.\n\n${'word '.repeat(1000)}`
  const pieces = piecesOf(prompt)

  expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThanOrEqual(600)
  expect(pieces.join(' ').split(/\s+/)).toEqual(prompt.trim().split(/\s+/))
})

test('a blank prompt has no parts', () => {
  expect(splitPrompt(' \n')).toEqual([])
})

test('leaving pieces out keeps the rest as it is written', () => {
  const prompt = 'One.\n\nTwo.\n  More.\n\nThree.\n\nFour.'
  const [first, , third] = splitPrompt(prompt)

  expect(withoutPieces(prompt, [first, third])).toBe('Two.\n  More.\n\nFour.')
})
