import { execFile } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { attach, script } from '../../testing/attach'
import { BIN } from '../../testing/cli'
import { barePage } from '../../testing/control'
import { recordRefund } from '../../testing/refund'

const RESET = ['--reset', 'echo reset >> calls.txt']
const starts = (done) => done().filter((line) => /^(reset|user)/.test(line))

test('attach resets before a run from a recording, and not before a plain one', async () => {
  const { provider, cwd, command, done } = await recordRefund('Go')
  const flags = ['--upstream', provider.baseUrl, ...RESET]

  await attach(flags, command, { cwd }).ended
  await attach([...flags, '--from', 'run.jsonl', '--step', '2'], command, { cwd }).ended

  expect(starts(done)).toEqual(['user Go', 'reset', 'user Go'])
})

test('attach does not start the agent if the reset fails', async () => {
  const { cwd, command, done } = await recordRefund('Go')
  const flags = ['--reset', 'exit 3', '--from', 'run.jsonl', '--step', '2']

  const { code, stderr } = await attach(flags, command, { cwd }).ended

  expect(stderr).toContain('The --reset command failed with exit code 3')
  expect([code, done()]).toEqual([1, []])
})

test("a page's runs take turns, each after a reset that the page cannot change", async () => {
  const { provider, cwd, command, done } = await recordRefund('Go')
  const flags = ['--upstream', provider.baseUrl, ...RESET]
  const { said } = attach(flags, command.with(-1, '{{message}}'), { cwd })
  const [, origin, address] = await said(/(http:\/\/localhost:\d+)\/#attach=(\S+)/)
  const page = await barePage({ origin, address })

  const job = { overlay: { replace: [] }, timeoutMs: 600_000, reset: 'echo reset too >> calls.txt' }
  const ask = (message) => page.ask({ method: 'job', values: { message }, job })
  for (const message of ['A', 'B']) void ask(message)
  await expect.poll(() => done().length, { timeout: 30_000 }).toBe(12)

  expect(page.summary.reset).toBe(RESET[1])
  expect(starts(done)).toEqual(['reset', 'user A', 'reset', 'user B'])
  expect(done().indexOf('reset', 1)).toBe(6)
})

test('eval resets before each run, and takes no reset from a file', async () => {
  const { provider, cwd, command, done } = await recordRefund('Go')
  const evaluate = (fields) => {
    const words = [resolve(BIN), 'eval', 'e.json', '--yes', '--upstream', provider.baseUrl]
    writeFileSync(join(cwd, 'e.json'), JSON.stringify({ command, repeats: 2, ...fields }))
    return promisify(execFile)('node', [...words, ...RESET], { cwd })
  }

  await expect(evaluate({ reset: 'true' })).rejects.toMatchObject({ code: 2 })
  await evaluate({})

  expect(starts(done)).toEqual(['reset', 'user Go', 'reset', 'user Go'])
})

test('--reset needs a command to start, and a command to run', async () => {
  expect((await attach(RESET).ended).code).toBe(2)
  expect((await attach(['--reset', ' '], script('')).ended).code).toBe(2)
})
