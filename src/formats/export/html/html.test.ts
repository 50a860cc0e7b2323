import { expect, test } from 'vitest'
import { editEvent } from '../../../debugger/edits'
import { controls, setBreakpoints } from '../../../debugger/state'
import { Log } from '../../../log/log'
import { textContent } from '../../../log/message'
import { forkLog } from '../../../rerun/fork'
import { read } from '../../../testing/importing'
import { calls, rig, tool } from '../../../testing/rig'
import { asJson, asks, chat, says, span, toolRun, uses } from '../../../testing/spans'
import { exportedText, joined } from '../../../testing/streams'
import { notesOf, setNote } from '../../../trace/notes'
import { Trace } from '../../../trace/trace'
import { configure, parseAgent } from '../../agent-file'
import { exportSessions } from '..'
import { Masks } from '../mask'
import { changesOf } from './changes'

const matches = (page, pattern) => Array.from(page.matchAll(pattern), ([, found]) => found)
const sessionOf = (log, parent) => ({ info: { id: 'one', name: 'Run', parent }, log })
const pageOf = (...sessions) => exportedText(sessions, 'html-diff')

const changesIn = ({ log, info }) =>
  changesOf(new Trace(log), info).map(({ subject, before, after, span }) => [
    subject,
    before,
    after,
    span?.step,
  ])

function withNote({ info, log }, kind, text) {
  const trace = new Trace(log)
  const note = setNote(
    trace,
    trace.spans.findLast((span) => span.kind === kind),
    text,
  )
  return {
    info,
    log: new Log([...log.entries(), { ...note, seq: log.length, time: 1, input: true }]),
  }
}

/** The element that a link with these words leads to. */
function targetOf(page, words) {
  const [id] = matches(page, new RegExp(`href="#([\\w-]+)">${words}`, 'g'))
  return page.slice(page.indexOf(`id="${id}"`)).split(/ id="/)[0]
}

async function refund(result = 'The price is 5 euros.') {
  const run = rig({
    file: { system: 'Be kind.', tools: [{ kind: 'mock', name: 'price', result }] },
    main: [calls(['price', { item: 'tent' }]), 'It is **cheap**.'],
  })
  await run.send('How much?')
  return run
}

test('notes and changes come first, each with a link to its place, then the overview and the conversation', async () => {
  const { agent, input } = await refund()
  const { id } = agent.state.surface.items.find(({ message }) => message.role === 'tool')
  await input(
    editEvent(agent.state, { kind: 'message', id, content: textContent('The price is 5 cents.') }),
  )
  const page = await pageOf(withNote(sessionOf(agent.log), 'request', 'Wrong <unit>'))

  expect(matches(page, /<h2>(.*?)</g)).toEqual([
    'Notes',
    'What was changed',
    'Overview',
    'Conversation',
  ])
  expect(page).toContain('The price is 5 <del>euros</del><ins>cents</ins>.')
  expect(page).toContain('<b>2</b> steps')
  expect(targetOf(page, 'Step 2 · Reply')).toMatch(/<strong>cheap<.*Wrong &#60;unit&#62;/s)
  expect(targetOf(page, 'Step 1 · price, its result')).toMatch(/item: tent.*5 cents/s)
})

test('the plain report marks what replaced a text, and only counts what that was', async () => {
  const { agent, input } = await refund()
  const { id } = agent.state.surface.items.find(({ message }) => message.role === 'tool')
  await input(
    editEvent(agent.state, { kind: 'message', id, content: textContent('The price is 5 cents.') }),
  )
  const page = await exportedText([sessionOf(agent.log)], 'html')

  expect(page).toContain('The price is 5 <del>[1 word]</del><ins>cents</ins>.')
  expect(page).not.toContain('euros')
})

test('a long value is folded and whole, and a short one is open', async () => {
  const long = `${'word '.repeat(500)}END`
  const page = await pageOf(sessionOf((await refund(long)).agent.log))

  expect(page).toMatch(
    /<details><summary><b>Result<\/b> 2,503 characters.*?<\/summary><pre>(word )+END/,
  )
  expect(page).toContain('<pre><b>price</b> item: tent</pre>')
  expect(matches(page, /<h2>(.*?)</g)).toEqual(['Overview', 'Conversation'])
})

test("a fork's report says what it changed of the agent, and from which step", async () => {
  const parent = await refund()
  const length = parent.events('step/end')[0].seq + 1
  const { tools, limits } = parseAgent({
    tools: [
      { kind: 'mock', name: 'price', description: 'In cents', result: 'The price is 5 euros.' },
      { kind: 'http', name: 'stock', url: 'http://localhost:1/', headers: { 'x-team': 'Private' } },
    ],
    limits: { maxSteps: 3 },
  })
  const fork = rig({ log: forkLog(parent.agent.log, length, 0) })
  await fork.input(
    configure({ system: 'Be brief.', tools, limits, name: 'Mine' }),
    controls.continue,
  )

  expect(changesIn(sessionOf(fork.agent.log, { id: 'parent', length }))).toEqual([
    ['From step 2 · System prompt', 'Be kind.', 'Be brief.', 2],
    ['From step 2 · tools.price.description', '', 'In cents', 2],
    ['From step 2 · tools.stock was added', '', '', 2],
    ['From step 2 · limits.maxSteps', '50', '3', 2],
  ])
})

test('a change to the agent is reported only if it came after the first request, and stayed', async () => {
  const run = rig({ main: ['One', 'Two', 'Three'] })
  const prompts = (...texts) => run.input(...texts.map((system) => configure({ system })))

  await prompts('Be kind.')
  await run.send()
  await prompts('Be rude.', 'Be kind.')
  await run.send()
  await prompts('Be brief.')
  await run.send()

  expect(changesIn(sessionOf(run.agent.log))).toEqual([
    ['From step 3 · System prompt', 'Be kind.', 'Be brief.', 3],
  ])
})

test('a deleted call is quoted nowhere, not even by a finding or a note', async () => {
  const run = rig({ main: [calls(['find', { name: 'Zoe' }]), 'Sorry.'] })
  await run.send()
  const before = await pageOf(sessionOf(run.agent.log))

  const { id } = run.agent.state.surface.items.find(({ message }) => message.role === 'assistant')
  await run.input(editEvent(run.agent.state, { kind: 'delete', id }))
  const after = await pageOf(withNote(sessionOf(run.agent.log), 'call', 'Gone'))

  expect(before).toMatch(/Zoe.*<h2>Conversation/s)
  expect(after).toContain('Step 1 · Reply was deleted')
  expect(after).not.toContain('Zoe')
})

test('a deleted call is not quoted by the files changed, or by a later diff', async () => {
  const write = (path, content) => ['write_file', { path, content }]
  const run = rig({
    file: { tools: [{ kind: 'builtin', name: 'write_file' }] },
    main: [calls(write('Zoe.txt', 'Hi'), write('a.txt', 'Zoe')), calls(write('a.txt', 'Nobody'))],
  })
  await run.send()

  const { id } = run.agent.state.surface.items.find(({ message }) => message.role === 'assistant')
  await run.input(editEvent(run.agent.state, { kind: 'delete', id }))
  const page = await pageOf(sessionOf(run.agent.log))

  expect(page).toMatch(/Files changed.*a\.txt.*Nobody/s)
  expect(page.match(/.{0,30}Zoe/g)).toBeNull()
})

test('the plain report leaves out a setting that was changed again', async () => {
  const run = rig({ main: ['One', 'Two', 'Three'] })
  for (const system of ['Be kind.', 'Be kind to Zoe.', 'Be kind to all.']) {
    await run.input(configure({ system }))
    await run.send()
  }
  const page = await exportedText([sessionOf(run.agent.log)], 'html')

  expect(page).toMatch(/From step 2 · System prompt.*changed again.*<ins>all/s)
  expect(page.match(/.{0,30}Zoe/g)).toBeNull()
  expect(await pageOf(sessionOf(run.agent.log))).toMatch(/<ins>[^<]*Zoe/)
})

test('an edited reply does not quote arguments that were edited out', async () => {
  const run = rig({ tools: [tool('t')], main: [calls(['t', { name: 'Zoe' }, 'a'])] })
  const edit = (change) => run.input(editEvent(run.agent.state, change))

  await run.input(setBreakpoints([{ kind: 'tool', value: 't', enabled: true }]))
  await run.send()
  const { id, message } = run.agent.state.surface.items.at(-1)
  await edit({ kind: 'message', id, content: [...textContent('Looking.'), ...message.content] })
  await edit({ kind: 'arguments', callId: 'a', text: '{"name":"X"}' })
  const page = await exportedText([sessionOf(run.agent.log)], 'html')

  expect(page.match(/.{0,30}Zoe/g)).toBeNull()
})

test('a file edit is a diff, and a command that says it failed is an error', async () => {
  const run = rig({
    file: {
      tools: [
        { kind: 'mock', name: 'Edit', result: 'Done' },
        { kind: 'mock', name: 'shell', result: 'Exit code: 2' },
      ],
    },
    main: [
      calls(['Edit', { file_path: 'a.ts', old_string: 'let a = <1>', new_string: 'let a = <2>' }]),
      calls(['shell']),
    ],
  })
  await run.send()
  const page = await pageOf(sessionOf(run.agent.log))

  expect(page).toMatch(/a\.ts \+1 −1.*- let a = &#60;<del>1<.*\+ let a = &#60;<ins>2</s)
  expect(targetOf(page, 'step 2')).toContain('<b>Error</b> Exit code: 2')
})

test('what was done by hand at a stop is told as that', async () => {
  const run = rig({
    tools: [tool('t')],
    main: [calls(['t', { n: 1 }, 'a'], ['t', {}, 'b'], ['t', {}, 'c'])],
  })
  const edit = (change) => run.input(editEvent(run.agent.state, change), controls.continue)

  await run.input(setBreakpoints([{ kind: 'tool', value: 't', enabled: true }]))
  await run.send()
  await edit({ kind: 'arguments', callId: 'a', text: '{"n":2}' })
  await edit({ kind: 'skip', callId: 'b' })
  await edit({ kind: 'result', callId: 'c', content: textContent('Mine'), isError: false })

  expect(changesIn(sessionOf(run.agent.log))).toEqual([
    ['Step 1 · t, its arguments', '{"n":1}', '{"n":2}', 1],
    ['Step 1 · t was skipped', '', '', 1],
    ['Step 1 · t, its result was written by hand', '', 'Mine', 1],
  ])
})

const DELEGATING = [
  span(1, chat(asks('Outer'), uses('c1', 'ask'))),
  span(2, toolRun('ask', 'c1', 'Done')),
  span(3, chat(asks('Inner'), says('Deep')), { parent: 2 }),
]

test.each(['its starter', 'a fork that shares it'])(
  'a sub-agent is reported under %s, with its notes at the top',
  async (under) => {
    const [outer, inner] = read(asJson(DELEGATING)).sessions
    const fork = { ...outer, info: { id: 'fork', name: 'Outer', subAgents: [inner.info.id] } }
    const page = await pageOf(
      under === 'its starter' ? outer : fork,
      withNote(inner, 'request', 'Look'),
    )
    const ids = matches(page, / id="(.*?)"/g)

    expect(page).toMatch(
      /In Inner: .*?Look.*?<h2>Overview.*By sub-agent.*Done.*Sub-agent: .*<h1>Inner.*Deep/s,
    )
    expect(ids).toEqual(expect.arrayContaining(matches(page, /href="#(.*?)"/g)))
  },
)

test('a reply can link nowhere, and its HTML is text', async () => {
  const run = rig({
    main: ['[Go](javascript:alert(1)) <pre><b onclick="x">Hi\n\n<script>\n<i>1</i>'],
  })
  await run.send()
  const page = await pageOf(sessionOf(run.agent.log))

  expect(page).toContain('Go (javascript:alert(1))')
  expect(page).not.toMatch(/href="[^#]|<b on|<script|<i>/)
})

test.each(['html', 'jsonl'])('a note in %s is masked, and counted', async (format) => {
  const session = withNote(sessionOf((await refund()).agent.log), 'call', 'Ask Zoe')
  const masks = new Masks(['zoe'])
  const text = await joined(exportSessions([session], format, masks))

  expect([text.includes('Ask MASKED'), /zoe/i.test(text)]).toEqual([true, false])
  expect(masks.report().lines).toEqual(['“zoe”: masked 1 time.'])
})

test('notes come back with a log', async () => {
  const session = withNote(sessionOf((await refund()).agent.log), 'call', 'Odd')
  const [{ log }] = read(await exportedText([session], 'jsonl')).sessions

  expect(notesOf(new Trace(log))).toMatchObject([{ span: { kind: 'call' }, text: 'Odd' }])
})
