import { execFile } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { experimentFromAttached } from '../experiments/workbench/from-session'
import { configure } from '../formats/agent-file'
import { blobSource } from '../formats/byte-source'
import { writeExperimentFile } from '../formats/experiment-file'
import { streamResults } from '../formats/results-file'
import { textContent } from '../log/message'
import { resultsOf } from '../storage/results'
import { partsOfResults } from '../storage/results-transfer'
import { listSessions } from '../storage/sessions'
import { attach, newFolder, script, sessionsAt } from '../testing/attach'
import { BIN, KEY, model } from '../testing/cli'
import { backUp, database, importParts, restore } from '../testing/database'
import { answer } from '../testing/experiment'
import { useLocks } from '../testing/locks'
import { refuse } from '../testing/server'
import { SHOP_AGENT, shopModel } from '../testing/shop'
import { deferred } from '../testing/wire'
import { AttachService } from '../worker/attach/attach-service'
import { ExperimentService } from '../worker/experiment-service'
import { GrantedEnvironment } from '../worker/granted-environment'
import { sendSignal } from './attach/process-tree'

const FILE = { command: [...SHOP_AGENT, '{{question}}'], cases: [{ question: 'Where is A-7?' }] }
const CENTS = { name: 'cents', replace: [{ find: 'in euros', with: 'in cents' }] }
const ASK = `const ask = (content) => fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
  method: 'POST', body: JSON.stringify({ model: 'm', messages: [{ role: 'system', content }] }),
}).then((response) => response.text());`

async function start(file, { handle = shopModel, flags = ['--yes'] } = {}) {
  const provider = await model(handle)
  const cwd = newFolder()
  const read = (name) => readFileSync(join(cwd, name), 'utf8')
  const words = [resolve(BIN), 'eval', 'file.json', '--out', 'out.json', ...flags]
  const env = { PATH: process.env.PATH, OPENAI_API_KEY: KEY }
  const ended = deferred()

  writeFileSync(join(cwd, 'file.json'), JSON.stringify({ ...FILE, ...file }))
  const child = execFile(
    'node',
    [...words, '--upstream', provider.baseUrl],
    { cwd, env },
    (error, stdout, stderr) => ended.resolve({ code: error?.code ?? 0, stdout, stderr }),
  )
  return {
    ...{ child, cwd, read },
    ended: ended.promise,
    runs: () => JSON.parse(read('out.json')).runs,
    sent: () => provider.requests.map(({ body }) => JSON.parse(body)),
  }
}

async function evaluate(file, options) {
  const started = await start(file, options)
  return { ...started, ...(await started.ended) }
}

test('each variant changes the requests of the command, and all its sessions count', async () => {
  const question = '$(touch made); "A-7" {{x}}'
  const price = { input: 1000, output: 1000 }
  const changed = {
    name: 'cents',
    replace: [...CENTS.replace, { find: 'an order', with: 'one order' }],
    agent: { model: { id: 'big', params: { temperature: null, top_p: 0.5 }, price } },
  }
  const { code, stdout, cwd, runs, sent, read } = await evaluate(
    {
      cases: [{ question }],
      variants: [{ name: 'as it is', mayFail: true }, changed],
      assert: [
        { type: 'contains', value: 'in cents. {{question}}' },
        { type: 'trajectory:tool-used', value: ['delegate', 'find'] },
        { type: 'trajectory:step-count', value: { min: 2, max: 2 } },
        { type: 'javascript', value: 'context.prompt === vars.question' },
      ],
    },
    { flags: ['--yes', '--csv', 'out.csv', '--junit', 'out.xml'] },
  )

  expect([code, stdout]).toEqual([0, expect.stringMatching(/^Variant.*is +0\/1.*cents +1\/1/s)])
  expect(existsSync(join(cwd, 'made'))).toBe(false)
  expect(runs().find(({ variant }) => variant === 'cents')).toMatchObject({
    output: `Give prices in cents. ${question} It is in Graz.`,
    calls: ['delegate', 'find'],
    tokens: 500,
    cost: 0.5,
  })

  const settings = sent().map(({ messages, tools, ...rest }) => JSON.stringify(rest))
  expect(settings.sort()).toEqual([
    ...Array(5).fill('{"model":"big","top_p":0.5}'),
    ...Array(5).fill('{"model":"m","temperature":1}'),
  ])
  expect(sent().filter(({ tools }) => JSON.stringify(tools)?.includes('one order'))).toHaveLength(2)
  expect(read('out.csv')).toContain('"delegate find",2,500,0.5')
  expect(read('out.xml')).toContain('tests="1" failures="0"')
  expect(read('out.json')).not.toContain(KEY)
})

test.each(['bare', 'quiet'])('a title is not the output of an agent that is %s', async (extra) => {
  const { runs } = await evaluate({ command: [...FILE.command, extra] })
  expect(runs()[0].output).toContain('Give prices in euros.')
})

test('without a yes, the command is shown whole and not run', async () => {
  const command = script("require('fs').writeFileSync('made', '')", '\r\u001b[Kecho')
  const { code, stderr, cwd } = await evaluate({ command }, { flags: [] })

  expect([code, existsSync(join(cwd, 'made'))]).toEqual([2, false])
  expect(stderr).toMatch(/Command: node -e .*writeFileSync.*\\u\{d\}\\u\{1b\}\[Kecho.*--yes/s)
})

test.each([
  [
    'fails',
    { command: script('console.error("Bad key", process.env.OPENAI_API_KEY); process.exit(3)') },
    /exit code 3.*Bad key \[key\]/s,
  ],
  ['asks nothing', { command: script('console.error("Hello")') }, /No request.*Hello/s],
  ['is not there', { command: ['./missing'] }, /no program "\.\/missing"/],
  ['takes too long', { command: script('setInterval(() => {}, 99)'), timeoutMs: 50 }, /50 ms/],
  [
    'sends nothing to replace',
    { variants: [{ ...CENTS, replace: [...CENTS.replace, { find: 'pounds', with: '' }] }] },
    /"replace" found "pounds" in no/,
  ],
])('a command that %s is an error', async (_, file, reason) => {
  const { code, stdout, runs, read } = await evaluate(file)

  expect([code, stdout]).toEqual([1, expect.stringMatching(reason)])
  expect(runs()).toMatchObject([{ status: 'error' }])
  expect(stdout + read('out.json')).not.toContain(KEY)
})

test("a provider's error that the command swallows is still an error", async () => {
  const handle = (response) => refuse(response, 500, { error: { message: 'Down' } })
  const { runs } = await evaluate({ command: script(`${ASK} ask('Hi')`) }, { handle })

  expect(runs()).toMatchObject([{ status: 'error', reason: expect.stringContaining('Down') }])
})

test('a tool that no run offers cannot make an assertion pass', async () => {
  const { code, stderr } = await evaluate({
    assert: [{ type: 'not-trajectory:tool-used', value: 'fnid' }],
  })
  expect([code, stderr]).toEqual([1, expect.stringContaining('"fnid", which no run')])
})

test('the connection flags name the judge, and are refused where they would do nothing', async () => {
  const judge = await model((response) => answer(response, '{"pass": true}'))
  const flags = ['--yes', '--base-url', judge.baseUrl, '--model', 'judge']
  const assert = [{ type: 'llm-rubric', value: 'Is polite' }]
  const [judged, unjudged, unnamed] = await Promise.all([
    evaluate({ assert }, { flags }),
    evaluate({}, { flags }),
    evaluate({ assert }),
  ])

  expect([judged.code, unjudged.code, unnamed.code]).toEqual([0, 2, 2])
  expect(new Set(judged.sent().map((body) => body.model))).toEqual(new Set(['m']))
  expect(judge.requests).toMatchObject([{ body: expect.stringContaining('Where is A-7?') }])
})

test('the cap stops a command that would ask for ever', async () => {
  const { code, stderr } = await evaluate({
    command: script(`${ASK} (async () => { for (;;) await ask('title') })()`),
    cap: { tokens: 300 },
  })
  expect([code, stderr]).toEqual([1, expect.stringContaining('cap of 300 tokens')])
})

test('commands run side by side, and two Ctrl+C leave none of them or their children', async () => {
  const [bothAsked, askedToEnd] = [deferred(), deferred()]
  const ids = []
  const handle = (_, { messages: [{ content }] }) => {
    if (content === 'Ending') askedToEnd.resolve()
    else if (ids.push(...content.split(' ').map(Number)) === 4) bothAsked.resolve()
  }
  const command = script(`${ASK}
    const child = require('child_process').spawn('sleep', ['600'])
    process.on('SIGTERM', () => ask('Ending'))
    ask(process.pid + ' ' + child.pid)`)
  const { child, ended } = await start({ command, repeats: 3, concurrency: 2 }, { handle })

  await bothAsked.promise
  child.kill('SIGINT')
  await askedToEnd.promise
  child.kill('SIGINT')

  expect(await ended).toMatchObject({ code: 1, stderr: expect.stringContaining('SIGINT') })
  expect(ids.map((id) => sendSignal(id, 0))).toEqual([false, false, false, false])
})

test('a run ends with its command, though a daemon keeps its output open', async () => {
  const command = script(`
    const daemon = require('child_process').spawn('sleep', ['600'], { detached: true, stdio: 'inherit' })
    console.error('Daemon', daemon.pid)
    process.exit(1)`)
  const { stdout } = await evaluate({ command })

  onTestFinished(() => sendSignal(Number(/ends:\s+Daemon (\d+)/.exec(stdout)[1]), 'SIGKILL'))
  expect(stdout).toContain('exit code 1')
})

test('results keep their sub-agents through an import, an export and a backup, and are graded again', async () => {
  useLocks()
  const { read, sent } = await evaluate({ variants: [{ name: 'as it is' }, CENTS] })
  const [first, second, third] = [database(), database(), database()]
  const serviceOn = (db) =>
    new ExperimentService(
      db,
      new GrantedEnvironment(),
      undefined,
      async () => new AttachService(db),
    )
  const importInto = async (db, blob) =>
    (await importParts(db, partsOfResults(await streamResults(blobSource(blob))))).experimentIds[0]

  const firstId = await importInto(first, new Blob([read('out.json')]))
  const exported = await serviceOn(first).exportResults(firstId)
  // The first copy is edited, so the second is added beside it, under other ids.
  await serviceOn(second).save(await importInto(second, exported), { name: 'Edited' })
  const id = await importInto(second, exported)
  await restore(third, await backUp(second))

  const assert = [{ type: 'trajectory:tool-used', value: 'find' }]
  await serviceOn(third).save(id, { assert, repeats: 2 })
  expect(await serviceOn(third).run(id, true)).toBeUndefined()

  const results = await resultsOf(third, id)
  const [{ session, others }] = results
  expect(results).toMatchObject(Array(2).fill({ status: 'pass', tokens: 500 }))
  expect(await third.sessions.bulkGet(others.map((other) => other.id))).toMatchObject([
    { experiment: id, parent: { id: session, kind: 'sub-agent' } },
    { experiment: id, name: 'Title for: Where is A-7?' },
  ])
  expect([await listSessions(third), sent().length]).toEqual([[], 10])
})

test('from a stop, the recording answers the earlier steps, and an edit with no place is an error', async () => {
  const provider = await model(shopModel)
  const out = join(newFolder(), 'run.jsonl')
  await attach(['--upstream', provider.baseUrl, '--out', out], [...SHOP_AGENT, 'A-7?']).ended

  const [root] = sessionsAt(out)
  const { seq } = root.log.events.find(({ type }) => type === 'tool/result')
  const edit = { kind: 'message', id: 3, content: textContent('It is lost.') }
  const file = JSON.parse(writeExperimentFile(experimentFromAttached(root, seq + 1, 'Lost', edit)))
  const misplaced = {
    name: 'misplaced',
    edits: [{ type: 'file/write', data: { path: 'a', text: '' } }],
  }

  const { runs, sent } = await evaluate({
    ...{ ...file, cases: [], repeats: 1 },
    variants: [
      ...file.variants,
      { name: 'terse', edits: [configure({ system: 'Be terse.' })] },
      misplaced,
    ],
  })
  expect(runs()).toMatchObject([
    { output: expect.stringMatching(/Graz\.$/), steps: 1 },
    { output: expect.stringMatching(/lost\.$/), steps: 1 },
    { output: expect.stringMatching(/^Be terse/) },
    { status: 'error', reason: expect.stringContaining('an edit could not be made') },
  ])
  expect(sent().filter(({ messages }) => messages.at(-1).content === 'A-7?')).toEqual([])
})
