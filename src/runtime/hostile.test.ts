import { expect, test } from 'vitest'
import { EXPORT_NAMES } from '../formats/export/names'
import { readLogFile, writeLog } from '../formats/log-file'
import { replay } from '../rerun/replay'
import { ask } from '../testing/ask'
import { agentFile, logged, model, stepwell } from '../testing/cli'
import { testEnvironment } from '../testing/environment'
import { answer, bench } from '../testing/experiment'
import { calls, dag, node, rig } from '../testing/rig'
import { callTool, say, stream } from '../testing/server'
import { exportedText } from '../testing/streams'
import { replayOptions } from './open-agent'

const SLOW = { type: 'object', properties: { q: { type: 'string', pattern: '^(a+)+$' } } }
const ALMOST = `${'a'.repeat(60)}!`
const mock = (parameters, name = 't') => ({ kind: 'mock', name, parameters, result: 'Fine' })

test.each(['__proto__', 'constructor', 'toString'])(
  '%s is ordinary text in any name or id',
  async (name) => {
    const r = rig({
      file: {
        strategy: 'plan',
        system: `{{${name}}}`,
        variables: { [name]: 'Value' },
        files: { [name]: 'Text' },
        tools: [mock({ type: 'object' }, name), { kind: 'builtin', name: 'read_file' }],
        hooks: [{ name, code: 'export default { sections: () => [] }' }],
      },
      decompose: [dag(node(name), node('b', name))],
      main: [calls([name, { [name]: 1 }, name], ['read_file', { path: name }])],
    })
    await r.send()
    const { log } = readLogFile(writeLog({ id: name }, r.agent.log).join(''))

    expect([r.results(), r.ends(), r.requests[1].system.slice(0, 5)]).toEqual([
      ['Fine', 'Text'],
      ['completed'],
      'Value',
    ])
    expect((await replay(log, replayOptions(testEnvironment()))).difference).toBeUndefined()
    for (const format of EXPORT_NAMES)
      expect(await exportedText([{ info: { id: name }, log }], format)).toContain(name)
  },
)

test('a column named __proto__ fills its variable', async () => {
  const b = await bench((response, { messages }) => answer(response, messages[0].content))
  const { results } = await b.run({ prompt: '{{__proto__}}', cases: [{ ['__proto__']: 'Hi' }] })

  expect(results[0].output).toBe('Hi')
})

test('a slow pattern in a schema fails the call, and an ordinary one is still checked', async () => {
  const { flags } = await model((response, _, nth) =>
    nth > 3 ? say(response, 'Done') : callTool(response, 't', { q: [ALMOST, 'b', 'a'][nth - 1] }),
  )
  await stepwell(
    'run',
    agentFile(JSON.stringify({ tools: [mock(SLOW)] })),
    '--prompt',
    'Go',
    ...flags,
  )

  expect(logged('tool/result').map(({ content }) => content[0].text)).toEqual([
    expect.stringContaining('too slow'),
    expect.stringContaining('Invalid arguments'),
    'Fine',
  ])
}, 60_000)

test.each([
  { type: 'is-json', value: SLOW },
  { type: 'regex', value: '(a+)+$' },
])(
  'a slow pattern in $type is an error of that run',
  async (assertion) => {
    const { flags } = await model((response) => say(response, JSON.stringify({ q: ALMOST })))
    const { code, stdout } = await stepwell(
      'eval',
      agentFile(JSON.stringify({ prompt: 'Go', assert: [assertion] })),
      ...flags,
    )

    expect([code, stdout]).toEqual([1, expect.stringContaining('ran for more than')])
  },
  60_000,
)

test('arguments that are nested without end fail the call, and the log still opens', async () => {
  const deep = `{"q":${'['.repeat(100_000)}${']'.repeat(100_000)}}`
  const r = rig({ file: { tools: [mock({ type: 'object' })] }, main: [calls(['t', deep])] })
  await r.send()

  expect([r.results(), r.ends()]).toEqual([
    ['The arguments for t are not valid JSON.'],
    ['completed'],
  ])
  expect(rig({ log: readLogFile(writeLog({ id: 'a' }, r.agent.log).join('')).log }).ends()).toEqual(
    ['completed'],
  )
})

/** Writes until the client hangs up. */
function flood(response, text) {
  const block = Buffer.from(text)
  const more = () => response.destroyed || response.write(block, more)
  more()
}

const MEGABYTE = 'x'.repeat(1e6)

test.each([
  [
    'A line of the reply is over the limit of 30 MB',
    (response) => flood(stream(response), `data: ${MEGABYTE}`),
  ],
  [
    'The reply is over the limit of 400 MB',
    (response) => flood(stream(response), `: ${MEGABYTE}\n`),
  ],
  [
    'The reply is over the limit of 30 MB',
    (response) => flood(response.writeHead(200, { 'content-type': 'application/json' }), MEGABYTE),
  ],
  ['The reply is over the limit of 30 MB', (response) => flood(response.writeHead(500), MEGABYTE)],
])(
  'a reply without end is refused: %s',
  async (message, handle) => {
    expect((await ask(handle)).failure).toEqual({ kind: 'bad-request', message: `${message}.` })
  },
  60_000,
)
