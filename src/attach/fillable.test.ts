import { expect, test } from 'vitest'
import { whyAnOption, whyNotFillable } from './fillable'

test.each([
  'python -c print({{q}})',
  'python3.12 -W ignore -c {{q}}',
  'python -m {{q}}',
  '/usr/bin/python {{q}}',
  'node --import tsx -e {{q}}',
  'node --eval={{q}}',
  'bash {{q}}',
  'bash -o pipefail -c {{q}}',
  'env A=1 {{q}}',
  'env A=1 sh -c {{q}}',
  'uv run python -c {{q}}',
  'npx -y {{q}}',
  'ssh host ask {{q}}',
])('no value fills %s', (line) => {
  expect(whyNotFillable(line.split(' '))).toContain('as code')
})

test.each([
  'python support.py {{q}}',
  'python support.py -c {{q}}',
  'python -m support -e {{q}}',
  'node -e ask() {{q}}',
  'env Q={{q}} python support.py',
  'uv run support.py {{q}}',
  'npm run agent -- {{q}}',
  'agent --language python {{q}}',
  'claude -p {{q}}',
])('a value fills %s', (line) => {
  expect(whyNotFillable(line.split(' '))).toBeUndefined()
})

test.each([
  ['{{a}}', { a: '-x' }, true],
  ['{{a}}{{b}}', { a: '', b: '-x' }, true],
  ['{{a}}-x', { a: '' }, true],
  ['--{{a}}', { a: 'force' }, true],
  ['--ask={{a}}', { a: '-x' }, false],
  ['{{a}}', { a: ' -5 degrees' }, false],
  ['--verbose', {}, false],
])('%s with %j is an option: %s', (word, values, isOption) => {
  expect(whyAnOption(['agent', word], values) !== undefined).toBe(isOption)
})
