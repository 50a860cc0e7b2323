import { expect, test } from 'vitest'
import { parseExperiment } from '../../formats/experiment-file'
import { planGrid } from '../grid'

const FILE = { command: ['python', 'support.py', '{{Question}}'], cases: [{ question: 'Where?' }] }
const REPLACE = [{ find: 'euros', with: 'cents' }]

const plan = (file) => planGrid(parseExperiment({ ...FILE, ...file }))
const variant = (fields) => ({ variants: [{ name: 'new', ...fields }] })

test.each([
  [{ command: 'python support.py' }, 'list of words'],
  [{ command: [] }, 'Name a program'],
  [{ command: ['{{question}}'] }, "not the program's name"],
  [{ command: ['/bin/bash', '-lc', 'ask {{question}}'] }, 'as code'],
  [{ command: ['ask', '{{order}}'] }, 'no such column'],
  [{ command: ['ask', '{question}'] }, 'The command has {question}'],
  [{ prompt: '{{question}}' }, 'no "prompt"'],
  [{ mode: 'reply' }, '"mode"'],
  [{ ablate: 'prompt' }, '"ablate"'],
  [{ fallback: '' }, '"fallback"'],
  [{ agent: { tools: [] } }, 'agent.tools cannot apply'],
  [variant({ agent: { system: 'Be terse.' } }), 'Variant "new": agent.system cannot apply'],
  [variant({ agent: { model: { baseUrl: 'http://localhost/v1' } } }), 'model.baseUrl cannot apply'],
  [variant({ agent: { variables: { tone: 'dry' } } }), 'has no {{tone}}'],
  [variant({ edits: [] }), '"edits"'],
  [variant({ replace: [{ find: '', with: 'x' }] }), 'text to find'],
  [{ command: undefined, prompt: 'Go', ...variant({ replace: REPLACE }) }, '"replace" changes'],
  [{ command: undefined, prompt: 'Go', timeoutMs: 5 }, '"timeoutMs"'],
])('%j is refused by name', (file, words) => {
  expect(() => plan(file)).toThrow(words)
})

test('a shell may be given a value as an argument', () => {
  expect(plan({ command: ['sh', '-c', 'ask "$1"', 'sh', '{{question}}'] }).cells).toHaveLength(1)
})

test('a result is kept only while the command, its values and its replacements stay the same', () => {
  const keyOf = (file) => plan(file).cells[0].key
  const changes = [
    {},
    { command: ['python', 'other.py', '{{Question}}'] },
    { cases: [{ question: 'When?' }] },
    variant({ replace: REPLACE }),
  ]

  expect(new Set(changes.map(keyOf)).size).toBe(changes.length)
  expect(keyOf({ recorded: [{ text: 'Use euros.' }] })).toBe(keyOf({}))
  expect(keyOf({ timeoutMs: 5, cases: [{ question: 'Where?', note: 'x' }] })).toBe(keyOf({}))
})
