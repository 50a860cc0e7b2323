import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { assistant, call, result, sidechain, user } from '../testing/claude-code-log'
import { folder, KEY, stepwell } from '../testing/cli'
import { jsonl } from '../testing/importing'

function saved(name, records) {
  const path = join(folder, name)
  mkdirSync(join(path, '..'), { recursive: true })
  writeFileSync(path, jsonl(records))
  return path
}

const failed = (uuid, parent, id, content) =>
  user(uuid, parent, [{ type: 'tool_result', tool_use_id: id, content, is_error: true }])

const EDIT = { file_path: 'src/a.ts', old_string: 'x', new_string: 'y' }

function runWithSubAgent() {
  saved(
    's/subagents/agent-a1.jsonl',
    sidechain('a1', [user('s1', null, 'Look around'), assistant('s2', 's1', 'Nothing.')]),
  )
  return saved('s.jsonl', [
    user('u', null, 'Fix it'),
    call('a', 'u', 't1', { name: 'Agent', input: { prompt: 'Look around' } }),
    result('b', 'a', 't1', 'Nothing.', { toolUseResult: { agentId: 'a1' } }),
    call('c', 'b', 't2', { name: 'Edit', input: EDIT }),
    result('d', 'c', 't2'),
    call('e', 'd', 't3', { input: { command: 'make' } }),
    failed('f', 'e', 't3', 'No rule'),
    assistant('g', 'f', 'Done.'),
  ])
}

test("report --json has an entry for each session, and a sub-agent's figures are its own", async () => {
  const { code, stdout } = await stepwell('report', runWithSubAgent(), '--json')
  const [parent, subAgent, ...others] = JSON.parse(stdout).sessions

  expect([code, others]).toEqual([0, []])
  expect(parent).toMatchObject({
    parent: null,
    title: 'Fix it',
    steps: 4,
    inputTokens: 400,
    outputTokens: 40,
    cost: expect.closeTo(0.0018, 6),
    tools: { Edit: { calls: 1, errors: 0 }, Bash: { calls: 1, errors: 1 } },
    filesChanged: ['src/a.ts'],
    findings: [{ kind: 'error', steps: [3], message: 'Bash make failed: “No rule”.' }],
  })
  expect(subAgent).toMatchObject({ parent: parent.id, steps: 1, inputTokens: 100, findings: [] })
})

test('report prints the totals, the findings and the tables', async () => {
  const { stdout } = await stepwell('report', runWithSubAgent())

  expect(stdout).toContain('4 steps · 400 tokens in · 40 out · $0.0018 cost')
  expect(stdout).toContain('Findings\n  Error, step 3: Bash make failed: “No rule”.')
  expect(stdout).toMatch(/By tool +Calls +Errors/)
  expect(stdout).toMatch(/By sub-agent +Steps.*\n {2}Look around +1 /)
  expect(stdout).toContain('Files changed\n  src/a.ts')
})

test('a cost that is not known is null', async () => {
  const messages = ['user', 'assistant'].map((role) => ({ role, content: 'Hi' }))
  const { stdout } = await stepwell('report', saved('chat.jsonl', [{ messages }]), '--json')

  expect(JSON.parse(stdout).sessions).toMatchObject([
    { cost: null, time: null, uncountedRequests: 1 },
  ])
})

test('no part of a key is printed, even where a quotation ends inside it', async () => {
  const path = saved('key.jsonl', [
    user('u', null, 'Go'),
    call('a', 'u', 't1', { input: { command: `${'x'.repeat(36)} ${KEY}` } }),
    failed('b', 'a', 't1', `Refused ${KEY}`),
  ])
  const { stdout } = await stepwell('report', path)

  expect(stdout).toContain('Refused [key]')
  expect(stdout).not.toContain(KEY.slice(0, 8))
})

test('a file that is no log is refused with exit code 2, and nothing on standard output', async () => {
  const { code, stdout, stderr } = await stepwell(
    'report',
    saved('odd.jsonl', [{ a: 1 }]),
    '--json',
  )

  expect([code, stdout]).toEqual([2, ''])
  expect(stderr).toContain('odd.jsonl')
})
