import { expect, test } from 'vitest'
import { editEvent } from '../../debugger/edits'
import { textContent } from '../../log/message'
import { read, storyOf } from '../../testing/importing'
import { calls, dag, node, rig, tool } from '../../testing/rig'
import { asJson, asks, chat, says, span, toolRun, uses } from '../../testing/spans'
import { exportedText } from '../../testing/streams'
import { configure, parseAgent } from '../agent-file'
import { nameFrom } from '../session-name'
import { dialogueOf } from './dialogue'
import { EXPORT_NAMES } from './names'

const sessionOf = (r, name = 'Run') => ({ info: { id: 'one', name }, log: r.agent.log })
const exported = (r, format, masks, name) => exportedText([sessionOf(r, name)], format, masks)

async function conversation(asked = 'Hi', main = [calls(['t', { q: 1 }], ['t', { q: 2 }]), 'Bye']) {
  const r = rig({ main, tools: [tool('t')], file: { system: 'Help.' } })
  await r.send(asked)
  return r
}

test.each(['jsonl', 'openai', 'atif', 'otlp'])(
  '%s imports again with the same conversation',
  async (format) => {
    const r = await conversation()
    await r.send('More')

    expect(read(await exported(r, format)).sessions.map(storyOf)).toEqual([storyOf(sessionOf(r))])
  },
)

test('a long trace grows with the session, not with its square, and still imports whole', async () => {
  const r = rig()
  for (let turn = 0; turn < 100; turn++) await r.send()
  const half = (await exported(r, 'otlp')).length
  for (let turn = 0; turn < 100; turn++) await r.send()

  expect((await exported(r, 'otlp')).length).toBeLessThan(2 * half)
  expect(read(await exported(r, 'otlp')).sessions.map(storyOf)).toEqual([storyOf(sessionOf(r))])
})

test.each(['atif', 'otlp'])(
  '%s keeps each sub-agent under its call, however deep',
  async (format) => {
    const run = (trace) => [
      span(1, chat(asks(`Run ${trace}`), uses('c1', 'ask')), { trace }),
      span(2, toolRun('ask', 'c1', 'Done'), { trace }),
      span(3, chat(asks(`Child ${trace}`), uses('c2', 'ask')), { trace, parent: 2 }),
      span(4, toolRun('ask', 'c2', 'Deep'), { trace, parent: 2 }),
      span(5, chat(asks('Grandchild'), says('Deep')), { trace, parent: 4 }),
    ]
    const treeOf = (sessions) =>
      sessions.map((session) => {
        const { name, parent } = session.info
        const place = sessions.findIndex(({ info }) => info.id === parent?.id)
        return [name, place, parent?.callId, storyOf(session)]
      })
    const { sessions } = read(asJson([...run(1), ...run(2)]))
    const interleaved = [0, 3, 1, 4, 2, 5].map((place) => sessions[place])

    expect(treeOf(read(await exportedText(interleaved, format)).sessions)).toEqual(treeOf(sessions))
  },
)

test('a session with no reply gives no fine-tuning line', async () => {
  const { sessions } = read(JSON.stringify([{ role: 'user', content: 'Hi' }]))

  expect(await exportedText(sessions, 'openai')).toBe('')
})

test.each([
  ['gemini', 'gcp.gemini'],
  ['azure', 'azure.ai.openai'],
  ['mistral', 'mistral_ai'],
  ['xai', 'x_ai'],
  ['groq', 'groq'],
])('OTLP calls the provider %s by its conventional name', async (preset, name) => {
  const r = rig()
  await r.input(configure({ model: { ...r.agent.state.config.model, preset } }))
  await r.send()

  expect(await exported(r, 'otlp')).toContain(
    `"gen_ai.provider.name","value":{"stringValue":"${name}"}`,
  )
})

test("OTLP tells an imported model's provider by its name", async () => {
  const messages = [{ role: 'assistant', content: 'Hi' }]
  const { sessions } = read(JSON.stringify({ model: 'gemini-2.5-pro', messages }))

  expect(await exportedText(sessions, 'otlp')).toContain('"stringValue":"gcp.gemini"')
})

test('ATIF steps count from 1, and a result sits in the step of its call', async () => {
  const { schema_version, steps } = JSON.parse(await exported(await conversation(), 'atif'))
  const { tool_calls, observation } = steps[2]

  expect([schema_version, ...steps.map(({ step_id, source }) => `${step_id} ${source}`)]).toEqual([
    'ATIF-v1.7',
    '1 system',
    '2 user',
    '3 agent',
    '4 agent',
  ])
  expect(tool_calls.map((call) => call.arguments)).toEqual([{ q: 1 }, { q: 2 }])
  expect(observation.results.map((result) => result.source_call_id)).toEqual(
    tool_calls.map((call) => call.tool_call_id),
  )
})

test('spans have hex ids of their own, and times as strings', async () => {
  const { spans } = JSON.parse(await exported(await conversation(), 'otlp')).resourceSpans[0]
    .scopeSpans[0]

  expect(spans.map(({ name }) => name)).toEqual([
    'invoke_agent Run',
    'chat test',
    'execute_tool t',
    'execute_tool t',
    'chat test',
  ])
  expect(new Set(spans.map(({ spanId }) => spanId)).size).toBe(5)
  for (const span of spans) {
    expect(`${span.traceId} ${span.spanId}`).toMatch(/^[\da-f]{32} [\da-f]{16}$/)
    expect(span.startTimeUnixNano).toBe('1000000000')
  }
})

test.each(EXPORT_NAMES)(
  '%s holds deleted text only if it is the log, and replaced words if it is that or the report with diffs',
  async (format) => {
    const r = await conversation('Before', ['To-delete', 'Kept'])
    await r.send('More')
    const [asked, answered] = r.agent.state.surface.items

    await r.input(
      editEvent(r.agent.state, {
        kind: 'message',
        id: asked.id,
        content: textContent('After'),
      }),
    )
    await r.input(editEvent(r.agent.state, { kind: 'delete', id: answered.id }))

    const text = await exported(r, format)
    expect(text.includes('<mark>edited')).toBe(format.startsWith('html'))
    expect(['After', 'Kept', 'Before', 'To-delete'].map((word) => text.includes(word))).toEqual([
      true,
      true,
      format === 'jsonl' || format === 'html-diff',
      format === 'jsonl',
    ])
  },
)

const CONVERSATIONS = EXPORT_NAMES.filter((format) => format !== 'jsonl')

test.each(CONVERSATIONS)('%s has no title from words that were edited out', async (format) => {
  const asked = `Alice   Smith\nowes ${'money '.repeat(20)}`
  const r = await conversation(asked)
  const [{ id }] = r.agent.state.surface.items
  await r.input(editEvent(r.agent.state, { kind: 'message', id, content: textContent('A client') }))

  const text = await exported(r, format, [], nameFrom(asked))
  expect(text.replace(/<del>.*?<\/del>/gs, '')).not.toContain('Alice')
})

test('a title follows the first message that is left, and one that the user chose stays', async () => {
  const r = await conversation('First', ['One', 'Two'])
  const titled = (name) => dialogueOf(sessionOf(r, name)).name
  await r.send('Second')
  expect(titled('First')).toBe('First')

  await r.input(editEvent(r.agent.state, { kind: 'delete', id: r.agent.state.surface.items[0].id }))
  expect([titled('First'), titled('My own')]).toEqual(['Second', 'My own'])
})

test.each(CONVERSATIONS)('%s has the prompt and the tools as they are now', async (format) => {
  const mock = (description) => [{ kind: 'mock', name: 'm', description }]
  const file = {
    system: 'Old-prompt {{who}}',
    variables: { who: 'Old-name' },
    tools: mock('Old-tool'),
  }
  const r = rig({ file })
  await r.send()

  await r.input(configure({ variables: { who: 'New-name' } }))
  expect(await exported(r, format)).toContain('Old-prompt New-name')

  await r.input(
    configure({ system: 'New-prompt', tools: parseAgent({ tools: mock('New-tool') }).tools }),
  )
  const text = await exported(r, format)

  expect(text).not.toContain('Old-')
  expect(text).toContain('New-prompt')
  expect(text.includes('New-tool')).toBe(!/html|markdown/.test(format))
})

test("an export has a hook's sections for as long as the prompt is the one that was sent", async () => {
  const hooks = [{ name: 'h', code: `export default { sections: ['More.'] }` }]
  const r = rig({ file: { system: 'Help.', hooks } })
  await r.send()
  await r.input(configure({ variables: { unused: 'x' } }))
  await r.send()
  await r.input(configure({ name: 'Renamed' }))

  expect(dialogueOf(sessionOf(r)).system).toBe('Help.\n\nMore.')
})

test('the page and the Markdown show markup as text', async () => {
  const markup =
    '</pre><script>alert(1)</script><img src="https://example.com/a"> ![a](https://example.com/b) ```'
  const r = rig({
    file: { strategy: 'plan' },
    decompose: [dag({ ...node('a'), description: markup }, node('b', 'a'))],
    main: () => markup,
  })
  await r.send(markup)
  const page = await exported(r, 'html', [], markup)

  expect(page).toContain('<svg')
  expect(page).not.toMatch(/<script|<img/)
  expect(
    (await exported(r, 'markdown', [], markup)).replace(/^(`{4,})\n.*?^\1$/gms, ''),
  ).not.toMatch(/(?<!\\)[<[]/)
})
