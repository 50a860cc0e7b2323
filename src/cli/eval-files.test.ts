import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { folder, KEY, model, stepwell } from '../testing/cli'
import { echo } from '../testing/experiment'

/** Writes the files into a new folder, and runs its `evals/run.yaml`. */
async function evaluate(files, prepare = () => []) {
  const root = mkdtempSync(join(folder, 'project-'))
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true })
    writeFileSync(join(root, name), text)
  }

  const { baseUrl, requests } = await model(echo)
  const flags = ['--base-url', baseUrl, '--model', 'm', ...prepare(root)]
  const ended = await stepwell('eval', join(root, 'evals/run.yaml'), ...flags)
  return { ...ended, bodies: requests.map(({ body }) => JSON.parse(body)) }
}

const withSystem = (name) => `agent: { system: "file://${name}" }\nprompt: Go`

test('a YAML experiment takes its prompts and its cases from files', async () => {
  const { code, bodies } = await evaluate({
    'evals/run.yaml': `
      agent:
        system: file://prompts/my support.md
        tools: [{ kind: mock, name: t, description: "file://t.md", result: "file://kept.txt" }]
      prompt: file://ask.txt
      cases: file://tests.yaml`,
    'evals/prompts/my support.md': `\uFEFFYou serve {{shop}}.\r\nKey: ${KEY}\r\n`,
    'evals/t.md': 'Looks up.',
    'evals/ask.txt': 'Say {{q}}',
    'evals/q.txt': 'wren',
    'evals/tests.yaml': `
      - vars: { shop: Tents, q: "file://q.txt" }
        assert: [{ type: contains, value: wren }]`,
  })

  expect(code).toBe(0)
  expect(bodies[0].messages.map(({ content }) => content)).toEqual([
    'You serve Tents.\nKey: [key]\n',
    'Say wren',
  ])
  expect(bodies[0].tools[0].function.description).toBe('Looks up.')
})

test.each([
  ['../private.md', 'It is outside'],
  ['link.md', 'It is outside'],
  ['.env', 'A hidden file is not read'],
  ['.git/config', 'A hidden file is not read'],
  ['gone.md', 'file://gone.md: ENOENT'],
  ['make.py', 'file://make.py, which is not read'],
])('the prompt file://%s is refused before any request', async (name, cause) => {
  const files = {
    'private.md': 'x',
    'evals/.env': 'x',
    'evals/.git/config': 'x',
    'evals/make.py': 'x',
  }
  const { code, stderr, bodies } = await evaluate(
    { ...files, 'evals/run.yaml': withSystem(name) },
    (root) => symlinkSync(join(root, 'private.md'), join(root, 'evals/link.md')) ?? [],
  )

  expect([code, bodies]).toEqual([2, []])
  expect(stderr).toContain(cause)
})

test('a prompt file is not overwritten by an output', async () => {
  const { code, bodies } = await evaluate(
    { 'evals/run.yaml': withSystem('p.md'), 'evals/p.md': 'x' },
    (root) => ['--csv', join(root, 'evals/p.md')],
  )

  expect([code, bodies]).toEqual([2, []])
})

test.each([
  [{ 'evals/run.yaml': 'prompts: [a]\nproviders: [b]\ntests: []' }, 'configuration of promptfoo'],
  ...[
    ['options: { transform: x }', '"options"'],
    ['assert: [{ type: similar, value: x }]', '"similar" is no assertion'],
  ].map(([field, cause]) => [
    { 'evals/run.yaml': 'prompt: Go\ncases: t.yaml', 'evals/t.yaml': `tests:\n  - ${field}` },
    cause,
  ]),
])('what promptfoo has and we lack is refused by name: %j', async (files, cause) => {
  const { code, stderr } = await evaluate(files)

  expect([code, stderr]).toEqual([2, expect.stringContaining(cause)])
})
