import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commandLine } from '../../lib/command-line'
import { bisect, startBisect } from '../../testing/bisect'
import { KEY, model, stepwell } from '../../testing/cli'
import { recordRefund } from '../../testing/refund'
import { NO_LARGE_REFUND, REFUND_AGENT } from '../../testing/refund-model'
import { deferred } from '../../testing/wire'

const LONG = { timeout: 120_000 }

/** Searches a recorded refund by starting its agent again. */
async function search({ provider, cwd, command }, ...more) {
  const flags = ['--json', '--yes', '--upstream', provider.baseUrl, '--out', 'found.json']
  const ending = await bisect(['run.jsonl', ...flags, ...more, '--', ...command], { cwd })
  const [, ...reruns] = JSON.parse(readFileSync(join(cwd, 'found.json'), 'utf8')).runs

  return { ...ending, found: JSON.parse(ending.stdout), reruns }
}

test('reruns of a command find the step, and the call that fails is never run', LONG, async () => {
  const recorded = await recordRefund('Refund A-7.')
  const asked = recorded.provider.requests.length
  const reset = ['--reset', 'echo reset >> calls.txt']

  const { code, found, reruns, stderr } = await search(recorded, NO_LARGE_REFUND, ...reset)
  const runs = recorded.done().join(';').split('reset;').slice(1)

  expect({ ...found, code }).toMatchObject({ verdict: 'step', step: 2, code: 0 })
  expect(stderr).toContain('It runs up to 200 times, and each time its real tools run')
  expect(runs).toHaveLength(found.runs)
  for (const run of runs) expect(run).toMatch(/^user Refund A-7\.;look \{\};note [^;]*;look/)
  expect(recorded.done()).not.toContain('refund {"euros":12900}')

  // The provider answers from the rerun's step to the one that settles it.
  const live = reruns.reduce((sum, run) => sum + run.decidedAt - run.fromStep + 1, 0)
  expect(recorded.provider.requests).toHaveLength(asked + live)
})

test('a command is not started without --yes, nor because the log names it', LONG, async () => {
  const { provider, cwd, command, done } = await recordRefund('Refund A-7.')
  const words = ['run.jsonl', NO_LARGE_REFUND, '--max-runs', '7']

  const refused = await bisect([...words, '--reset', 'echo x > calls.txt', '--', ...command], {
    cwd,
  })
  const untyped = await bisect([...words, '--yes', '--base-url', provider.baseUrl], { cwd })

  expect(refused.stderr).toMatch(/Before each run: echo x.*\n.*up to 7 times.*\n.*Pass --yes/)
  expect(refused.code).toBe(2)
  expect(untyped.stderr).toContain('Your agent is not started')
  expect(done()).toEqual([])
})

test('--base-url and --model are those of the command, if nothing is judged', LONG, async () => {
  const { provider, cwd, command } = await recordRefund('Refund A-7.')
  const flags = ['--yes', '--max-runs', '1', '--base-url', provider.baseUrl, '--model', 'other']

  await bisect(['run.jsonl', NO_LARGE_REFUND, ...flags, '--', ...command], { cwd })
  expect(JSON.parse(provider.requests.at(-1).body).model).toBe('other')
})

test('a rerun whose tool gives another result is an error, and stops there', LONG, async () => {
  const recorded = await recordRefund('Refund A-7.')
  writeFileSync(join(recorded.cwd, 'closed'), '')

  const { code, found, reruns } = await search(recorded, NO_LARGE_REFUND, '--max-runs', '6')
  const kept = reruns.filter(({ fromStep }) => fromStep > 1)

  expect({ ...found, code }).toMatchObject({ verdict: 'unsure', code: 1 })
  expect(kept.length).toBeGreaterThan(0)
  for (const { status, reason, tokens } of kept) {
    expect([status, tokens]).toEqual(['error', 0])
    expect(reason).toMatch(
      /^Your agent left the recording before step 2: look gave "The shop is closed\."/,
    )
  }
})

test('a key in the log does not make a rerun leave it, and is not written', LONG, async () => {
  const recorded = await recordRefund('Refund A-7.')
  const log = join(recorded.cwd, 'run.jsonl')
  const message = `Refund A-7 with ${KEY}.`
  writeFileSync(log, readFileSync(log, 'utf8').replaceAll('Refund A-7.', message))

  const command = [...REFUND_AGENT, message]
  const { reruns } = await search({ ...recorded, command }, NO_LARGE_REFUND, '--max-runs', '2')

  expect(reruns.filter(({ status }) => status === 'error')).toEqual([])
  expect(readFileSync(join(recorded.cwd, 'found.json'), 'utf8')).not.toContain(KEY)
})

test('a rerun with another message is an error, and asks no provider', LONG, async () => {
  const recorded = await recordRefund('Refund A-7.')
  const asked = recorded.provider.requests.length

  const { found } = await search(
    { ...recorded, command: [...REFUND_AGENT, 'Refund B-9.'] },
    NO_LARGE_REFUND,
  )

  expect(found.verdict).toBe('unsure')
  expect(found.message).toContain('"Refund B-9.", where the recording has "Refund A-7."')
  expect(recorded.provider.requests).toHaveLength(asked)
})

test('a rerun is graded at the marked turn, and later turns are not sent', LONG, async () => {
  const recorded = await recordRefund('Refund A-7.', 'Thanks.')
  const asked = recorded.provider.requests.length
  const more = ['--assert', 'contains: refunded 129 euros', '--step', '5', '--max-runs', '4']

  const { reruns } = await search(recorded, ...more)

  expect(reruns).toHaveLength(4)
  for (const { status, output } of reruns)
    expect(output).toBe(`I refunded ${status === 'pass' ? 129 : 12900} euros.`)
  expect(
    recorded.provider.requests
      .slice(asked)
      .map(({ body }) => body)
      .join(),
  ).not.toContain('Thanks')
})

test("a sub-agent's rerun ends when its parent goes on", LONG, async () => {
  const recorded = await recordRefund('Have a colleague refund A-7.')
  const asked = recorded.provider.requests.length
  const headers = readFileSync(join(recorded.cwd, 'run.jsonl'), 'utf8')
  const [, id] = /"id":"([^"]+)"[^\n]*"kind":"sub-agent"/.exec(headers)

  const more = ['--assert', 'contains: Declined', '--session', id, '--max-runs', '2']
  const { reruns } = await search(recorded, ...more)
  const prompts = recorded.provider.requests
    .slice(asked)
    .map(({ body }) => JSON.parse(body).messages[0].content)

  expect(reruns.map(({ status, output }) => [status, output])).toEqual(
    Array(2).fill(['fail', 'Paid.']),
  )
  expect(new Set(prompts)).toEqual(new Set(['You pay.']))
})

test('a reset that fails stops the search before the agent starts', LONG, async () => {
  const recorded = await recordRefund('Refund A-7.')
  const reset = ['--reset', 'echo No database >&2; exit 3']

  const { code, found } = await search(recorded, NO_LARGE_REFUND, ...reset)

  expect(found.message).toMatch(/--reset command failed with exit code 3.*No database/s)
  expect([code, recorded.done()]).toEqual([1, []])
})

test.each(['openai', 'otlp'])('a command is answered from a log in %s', LONG, async (format) => {
  const recorded = await recordRefund('Refund A-7.')
  const log = join(recorded.cwd, 'run.jsonl')
  writeFileSync(log, (await stepwell('convert', log, '--to', format)).stdout)

  const { reruns } = await search(recorded, NO_LARGE_REFUND, '--max-runs', '4')

  expect(reruns.filter(({ status }) => status === 'error')).toEqual([])
  expect(reruns.some(({ fromStep, status }) => fromStep > 2 && status === 'fail')).toBe(true)
})

test.runIf(process.platform === 'linux').each([
  ['y', 1],
  ['n', 0],
])(
  'at a terminal it asks, and the answer %s starts the command %i times',
  LONG,
  async (answer, times) => {
    const { provider, cwd, command, done } = await recordRefund('Go')
    const flags = ['--max-runs', '1', '--upstream', provider.baseUrl]
    const wrap = (words) => ['script', '-qec', `exec ${commandLine(words)}`, '/dev/null']
    const { child, output, ended } = startBisect(
      ['run.jsonl', NO_LARGE_REFUND, ...flags, '--', ...command],
      { cwd, wrap },
    )

    while (!output.stdout.includes('Run it up to 1 time? [y/N]')) await once(child.stdout, 'data')
    child.stdin.write(`${answer}\n`)
    await ended

    expect(done().filter((line) => line === 'user Go')).toHaveLength(times)
  },
)

test('Ctrl+C ends the command that is running, and gives what was found', LONG, async () => {
  const { cwd, command } = await recordRefund('Go')
  const hungUp = deferred()
  const provider = await model((response) => {
    response.on('close', hungUp.resolve)
    started.child.kill('SIGINT')
  })
  const flags = ['--yes', '--upstream', provider.baseUrl]
  const started = startBisect(['run.jsonl', NO_LARGE_REFUND, ...flags, '--', ...command], { cwd })

  const [{ code, stdout }] = await Promise.all([started.ended, hungUp.promise])
  expect([code, stdout]).toEqual([1, expect.stringContaining('Stopped by SIGINT.')])
})
