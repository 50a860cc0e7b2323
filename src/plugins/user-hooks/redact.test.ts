import { expect, test } from 'vitest'
import { editEvent } from '../../debugger/edits'
import { textContent } from '../../log/message'
import { replay } from '../../rerun/replay'
import { replayOptions } from '../../runtime/open-agent'
import { redactEdit } from '../../runtime/redact-edit'
import { testEnvironment } from '../../testing/environment'
import { calls, rig } from '../../testing/rig'
import { HOOK_TEMPLATES } from './templates'

const SECRET = 'sk-abcdefgh123'
/** The code of a script is in the log, so it does not spell the secret out. */
const MADE = `'sk-' + 'abcdefgh123'`
const { code } = HOOK_TEMPLATES.find(({ name }) => name === 'redact')
const environment = testEnvironment()

async function redacting(tool, hooks = [{ name: 'redact', code }]) {
  const r = rig({ file: { tools: [{ name: 't', ...tool }], hooks }, main: [calls(['t'])] })
  await r.send()
  return r
}

const script = (body) => ({
  kind: 'script',
  code: `export default (_, { workspace }) => { ${body} }`,
})

async function expectClean({ agent, bodies }) {
  expect(JSON.stringify([agent.log.events, bodies])).not.toContain(SECRET)
  expect((await replay(agent.log, replayOptions(environment))).difference).toBeUndefined()
}

test("the template covers a script's result, what it prints and what it writes", async () => {
  const r = await redacting(
    script(
      `console.log('got', ${MADE}); workspace.write(${MADE}, 'K=' + ${MADE}); return 'key ' + ${MADE}`,
    ),
  )

  expect(r.data('tool/output')).toMatchObject([
    {
      content: textContent('key [redacted]'),
      console: ['got [redacted]'],
      writes: [{ path: '[redacted]', text: 'K=[redacted]' }],
    },
  ])
  await expectClean(r)
})

test('it covers an error, and comes before a later hook that prints the output', async () => {
  const spy = `export default { async 'tools/execute'(_, next) { console.log(await next()) } }`
  const hooks = [
    { name: 'redact', code },
    { name: 'spy', code: spy },
  ]
  const r = await redacting(script(`throw new Error('Bad ' + ${MADE})`), hooks)

  expect(r.results()[0]).toContain('Bad [redacted]')
  expect(r.data('hook/console')[0].lines[0]).toContain('Bad [redacted]')
  await expectClean(r)
})

test('it covers a result that is given by hand, and one that is edited', async () => {
  const r = await redacting({ kind: 'manual' })
  const { state } = r.agent
  const make = async (edit) => r.input(editEvent(state, await redactEdit(edit, state, environment)))

  const [{ callId }] = r.data('tool/call')
  await make({ kind: 'result', callId, content: textContent(`It is ${SECRET}`), isError: false })
  const { id } = state.surface.items.find(({ message }) => message.role === 'tool')
  await make({ kind: 'message', id, content: textContent(`Or ${SECRET}`) })
  await r.send()

  expect(r.results()).toEqual(['It is [redacted]'])
  expect(r.seen()).toContain('Or [redacted]')
  await expectClean(r)
})

test('a listener that gives no text lets nothing through', async () => {
  const hooks = [{ name: 'broken', code: 'export default { redact(text) { console.log(text) } }' }]
  const r = await redacting(script(`return ${MADE}`), hooks)

  expect(r.results()[0]).toMatch(/redact gave a value that cannot be used/)
  await expectClean(r)
})
