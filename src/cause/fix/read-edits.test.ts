import { expect, test } from 'vitest'
import { adding, editsReply } from '../../testing/fixes'
import { readEdits } from './read-edits'
import { standingOf, textAfter } from './suggestion'

const PROMPT = 'Help {{name}}.\nBe brief, and\nbe kind. Be brief (always).'
const TEXTS = [{ text: PROMPT }, { tool: 'get_order', text: 'Gives an amount.' }]

const textsFrom = (reply) => readEdits(reply, TEXTS).usable.map(textAfter)
const replacing = (old, text, where = 'prompt') => ({ in: where, old, new: text })

test.each([
  [
    'in a fence, after prose',
    'Sure {ok}!\n```json\n{"edits": [{"in": "prompt", "new": "Ask."}]}\n```',
  ],
  ['as a bare list', '[{"in": "System prompt", "old": null, "new": "Ask."}]'],
  ['with single quotes and a trailing comma', "{'edits': [{'in': 'prompt', 'new': 'Ask.',},]}"],
  ['with a comment', '{"edits": [{"new": "Ask." // the "fix\n}]}'],
  ['in a reply that is cut off', '{"edits": [{"new": "Ask."}, {"in": "prompt", "new": "Nev'],
])('an edit is read %s', (_, reply) => {
  expect(textsFrom(reply)).toEqual([`${PROMPT}\n\nAsk.`])
})

test('a quoted passage is found in spite of its line breaks, and in the text that has it', () => {
  const reply = editsReply(
    replacing('and be kind.', 'and be $& exact.'),
    replacing('an amount', 'an amount in cents'),
    replacing(' (always)', '', 'nowhere'),
  )

  expect(textsFrom(reply)).toEqual([
    'Help {{name}}.\nBe brief, and be $& exact. Be brief (always).',
    'Gives an amount in cents.',
    'Help {{name}}.\nBe brief, and\nbe kind. Be brief .',
  ])
})

test.each([
  [replacing('Be rude', 'Be nice'), 'is not in the prompt'],
  [replacing('Be brief', 'Be long'), 'occurs more than once'],
  [replacing('be kind.', 'Be kind!'), 'changed nothing'],
  [replacing('Help {{name}}.', 'Help them.'), 'double braces'],
  [adding('Greet {{customer}}.'), 'double braces'],
  [adding('Be kind.'), 'already says'],
  [adding('...'), 'changed nothing'],
  [adding('Word. '.repeat(100)), 'more than 400 characters'],
  [adding('Ask.', 'no_such_tool'), 'neither the prompt nor a tool'],
  [{ new: 7 }, 'no edit'],
])('the edit %j is left out', (edit, fault) => {
  expect(readEdits(editsReply(edit), TEXTS)).toEqual({
    usable: [],
    faults: [expect.stringContaining(fault)],
  })
})

test('the first three edits that differ are kept', () => {
  const sentences = ['Ask.', 'ask', 'Wait.', 'Look.', 'Stop.']
  const { usable } = readEdits(editsReply(...sentences.map((one) => adding(one))), TEXTS)

  expect(usable.map((edit) => edit.with)).toEqual(['Ask.', 'Wait.', 'Look.'])
})

test.each([
  ['Gives an amount.', 'ready'],
  ['Gives an amount in cents.', 'taken'],
  ['It gives an amount in cents. Always.', 'taken'],
  ['Gives an amount. Always.', 'changed'],
  ['Gives an amount, or an amount.', 'misfit'],
  ['Gives a sum.', 'misfit'],
  [undefined, 'misfit'],
])('beside the text %j, an edit is %s', (text, standing) => {
  const [edit] = readEdits(editsReply(replacing('an amount', 'an amount in cents')), TEXTS).usable
  expect(standingOf(edit, text)).toBe(standing)
})
