import { expect, test } from 'vitest'
import { glance, glanceAtResult, linesOfResult } from './call-text'

test('arguments are told by their values, and flags last, by name', () => {
  expect(glance('{"all": false, "path": "a.ts", "line": 3}')).toBe('a.ts · 3 · all: false')
})

test('a list of objects is told by its values too', () => {
  expect(glance('{"plan": [{"step": "Look", "status": "done"}, {"step": "Fix"}]}')).toBe(
    'Look · done · Fix',
  )
})

test('a long path keeps its end, and a short one and an address stay whole', () => {
  const command = 'cat /home/me/shop/src/a.ts /etc/hosts http://a.test/b/c/d/e'

  expect(glance(JSON.stringify({ command }))).toBe(
    'cat …/src/a.ts /etc/hosts http://a.test/b/c/d/e',
  )
})

test("a command's result begins at its output", () => {
  const text = 'Chunk ID: 1\nWall time: 1 seconds\nProcess exited with code 1\nOutput:\nNo\nluck\n'

  expect(glanceAtResult(text, true)).toBe('No luck')
  expect(linesOfResult(text)).toBe(2)
})

test.each([
  ['Exit code 1\nTraceback (most recent call last):\n  File "a.py"\nKeyError: 3\n', 'KeyError: 3'],
  ['   Compiling a\nerror[E0308]: mismatched types\n --> a.rs', 'error[E0308]: mismatched types'],
  ['..F\n\nFAILED tests/a.py::test_b\n1 failed', 'FAILED tests/a.py::test_b'],
])('a failure is told by its cause: %j', (text, cause) => {
  expect(glanceAtResult(text, true)).toBe(cause)
})

test('a result that only mentions an error is told from its start', () => {
  expect(glanceAtResult('The log:\nKeyError: 3', false)).toBe('The log: KeyError: 3')
})
