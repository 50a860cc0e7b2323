import { appendFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { fold } from '../agent/fold'
import { editEvent } from '../debugger/edits'
import { readLogFile, writeEntry, writeLog } from '../formats/log-file'
import { agentFile, folder, KEY, out as log, model, stepwell } from '../testing/cli'
import { answer } from '../testing/experiment'
import { calls, rig } from '../testing/rig'

const echo = (response, { messages }) => answer(response, messages.at(-1).content)
const FILE = {
  prompt: 'In {{city}}',
  cases: [{ city: 'Graz' }, { city: '<Linz>\u0007' }],
  assert: [{ type: 'contains', value: 'Graz' }],
}
const [junit, out] = ['junit.xml', 'results.json'].map((name) => join(folder, name))

async function evaluate(file, ...more) {
  const server = await model(echo)
  return {
    ...(await stepwell(
      'eval',
      agentFile(JSON.stringify(file)),
      '--base-url',
      server.baseUrl,
      '--model',
      'm',
      ...more,
    )),
    ...server,
  }
}

test('a failing case gives a table, JUnit XML and exit code 1', async () => {
  const { code, stdout, requests } = await evaluate(FILE, '--junit', junit, '--out', out)

  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(/baseline +1\/2 +50% \(9–91%\).*FAIL baseline, case 2/s),
  ])
  expect(readFileSync(junit, 'utf8')).toMatch(
    /tests="2" failures="1" errors="0".*name="2\. &#60;Linz&#62;".*<failure/s,
  )
  expect([requests[0].headers.authorization, readFileSync(out, 'utf8').includes(KEY)]).toEqual([
    `Bearer ${KEY}`,
    false,
  ])
})

test('with no assertion a run is unscored, and only one that does not complete fails the command', async () => {
  const { code, stdout } = await evaluate({ prompt: 'Go' }, '--junit', junit)

  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/baseline +- +unscored.*1 run completed/s),
  ])
  expect(readFileSync(junit, 'utf8')).toContain('<skipped')

  const agent = {
    hooks: [{ name: 'h', code: "export default { 'agent/pre-step'() { throw 1 } }" }],
  }
  expect((await evaluate({ prompt: 'Go', agent })).code).toBe(1)
})

test('an __expected column is checked, and a total is left out with a word', async () => {
  writeFileSync(
    join(folder, 'cases.csv'),
    'q,n,__expected\nA wren,1,contains: wren\nA tit,2,contains: wren\nTotal,3,',
  )
  const { code, stdout, stderr } = await evaluate({ prompt: '{{q}}', cases: 'cases.csv' })

  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(/1\/2.*FAIL baseline, case 2\. A tit · 2 /s),
  ])
  expect(stderr).toContain('cases.csv: Row 4 (Total, 3) is left out')
})

test("--agent takes the place of the experiment's own agent", async () => {
  const path = join(folder, 'own.json')
  writeFileSync(path, '{"system": "From the repository", "model": {"params": {"seed": 7}}}')
  const agent = { system: 'A copy', tools: [{ kind: 'mock', name: 'old' }] }
  const { requests } = await evaluate({ ...FILE, agent }, '--agent', path)

  const { messages, tools, seed } = JSON.parse(requests[0].body)
  expect([messages[0].content, tools, seed]).toEqual(['From the repository', undefined, 7])
})

test('an experiment and a replay that rest on an edit made by hand say so', async () => {
  const server = await model(echo)
  await stepwell('run', '--prompt', 'In Linz', ...server.flags)
  const start = readFileSync(log, 'utf8')

  const { log: recorded } = readLogFile(start)
  const edit = editEvent(fold(recorded.events, []), { kind: 'delete', id: 2 })
  appendFileSync(log, writeEntry({ ...edit, seq: recorded.length, time: 0, input: true }))

  const runs = [
    await evaluate({ start, prompt: 'Again', variants: [{ name: 'Fixed', edits: [edit] }] }),
    await stepwell('replay', log, '--agent', agentFile('{}')),
  ]
  for (const { stderr } of runs) expect(stderr).toContain('This uses 1 edit made by hand')
})

test("an edited file is an edit made by hand, and a manual tool's result is not", async () => {
  const r = rig({ file: { tools: [{ kind: 'manual', name: 't' }] }, main: [calls(['t', {}, 'c'])] })
  await r.send()
  await r.input(
    editEvent(r.agent.state, { kind: 'result', callId: 'c', content: [], isError: false }),
  )

  const warning = async () => {
    writeFileSync(log, writeLog({ id: 'x' }, r.agent.log).join(''))
    return (await stepwell('replay', log, '--agent', agentFile('{}'))).stderr
  }
  expect(await warning()).not.toContain('by hand')

  await r.input({ type: 'file/write', data: { path: 'a', text: 'Mine' } })
  expect(await warning()).toContain('This uses 1 edit made by hand')
})

test('cases are read from a file beside the experiment, as a spreadsheet saves it', async () => {
  writeFileSync(
    join(folder, 'cases.csv'),
    '\uFEFFOur cities;\r\n;\r\nCity;Note\r\nGraz;1,5\r\n;\r\n',
  )
  const { code, requests } = await evaluate({ ...FILE, cases: 'cases.csv' })

  expect([code, JSON.parse(requests[0].body).messages]).toEqual([
    0,
    [{ role: 'user', content: 'In Graz' }],
  ])
})

test('shards cover every run once, and each answers for its own cases', async () => {
  const shards = []
  for (const shard of ['1/3', '2/3', '3/3'])
    shards.push(await evaluate({ ...FILE, repeats: 2 }, '--shard', shard))

  expect(shards.map(({ code, requests }) => [code, requests.length])).toEqual([
    [0, 2],
    [1, 2],
    [0, 0],
  ])
})

test('a variant may name its own model at the address that the flags give', async () => {
  const { requests } = await evaluate({
    prompt: 'Go',
    variants: [{ name: 'a' }, { name: 'b', agent: { model: { id: 'other' } } }],
  })

  expect(requests.map(({ body }) => JSON.parse(body).model).sort()).toEqual(['m', 'other'])
})

test('a pattern that never ends is an error of its run', async () => {
  const { code, stdout } = await evaluate({
    prompt: `${'a'.repeat(60)}!`,
    assert: [{ type: 'not-regex', value: '^(a+)+$' }],
  })

  expect([code, stdout]).toEqual([1, expect.stringMatching(/ERROR.*more than 2 s/s)])
})

test.each([
  [
    {
      ...FILE,
      agent: { tools: [{ kind: 'http', name: 'pay', method: 'POST', url: 'http://localhost:1' }] },
    },
    [],
    /pay.*--yes/,
  ],
  [{ ...FILE, cases: 'missing.csv' }, [], /missing\.csv/],
  [{ ...FILE, repeats: 1e6 }, [], /over the limit/],
  [{ ...FILE, variants: [{ name: 'v', agent: { sytem: '' } }] }, [], /Variant "v".*sytem/],
  [
    { ...FILE, assert: [{ type: 'javascript', value: 'output.' }] },
    [],
    /cannot be run.*SyntaxError/,
  ],
  [{ ...FILE, cases: [{ vars: { city: 'Graz' }, turns: [''] }] }, [], /Case 1: Turn 1 is blank/],
  [FILE, ['--shard', '9/8'], /such as 2\/8/],
  [FILE, ['--junit', join(folder, 'no', 'such.xml')], /such\.xml/],
  [FILE, ['--out', join(folder, 'agent.json')], /would overwrite/],
])('%j with %j is refused before anything is sent', async (file, flags, message) => {
  const { code, stderr, requests } = await evaluate(file, ...flags)

  expect([code, stderr, requests]).toEqual([2, expect.stringMatching(message), []])
})

test('scores are split by assertion and by tag, and --html writes the report', async () => {
  const page = join(folder, 'report.html')
  const cases = [{ vars: { city: 'Graz' }, tags: ['south'] }, { vars: { city: 'Linz' } }]
  const assert = [...FILE.assert, { type: 'not-contains', value: 'Wien' }]
  const { stdout } = await evaluate({ ...FILE, cases, assert }, '--html', page)

  expect(stdout).toMatch(/By assertion +baseline\nThe answer contains “Graz” +50% \(1\/2\)\n/)
  expect(stdout).toMatch(/By tag +baseline\nsouth +100% \(1\/1\)/)
  expect(readFileSync(page, 'utf8')).toMatch(/1 case with a failure.*In Linz.*In Graz.*<\/html>/s)
  expect((await evaluate(FILE)).stdout).not.toMatch(/By assertion|By tag/)
})

test('--agent leaves a version as it is, and is refused if no variant would run it', async () => {
  const path = join(folder, 'own.json')
  writeFileSync(path, '{"system": "New"}')
  const file = { prompt: 'Go', concurrency: 1, versions: [{ number: 1, agent: { system: 'Old' } }] }
  const kept = { name: 'Kept', version: 1 }

  const both = await evaluate({ ...file, variants: [kept, { name: 'Now' }] }, '--agent', path)
  const prompts = both.requests.map(({ body }) => JSON.parse(body).messages[0].content)
  expect(prompts).toEqual(['Old', 'New'])

  const { stderr, requests } = await evaluate({ ...file, variants: [kept] }, '--agent', path)
  expect([stderr, requests]).toEqual([expect.stringContaining('none would run the agent'), []])
})
