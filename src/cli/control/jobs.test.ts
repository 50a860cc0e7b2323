import { expect, test } from 'vitest'
import { attach, script } from '../../testing/attach'
import { model } from '../../testing/cli'
import { barePage } from '../../testing/control'
import { say } from '../../testing/server'
import { deferred } from '../../testing/wire'
import { sendSignal } from '../attach/process-tree'

/** Tells the model its process id, and waits. */
const AGENT = script(`fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
  method: 'POST',
  body: JSON.stringify({ model: 'm', messages: [{ role: 'user', content: String(process.pid) }] }),
})`)

test.each([
  ['is cancelled', ({ page }) => page.ask({ method: 'cancel', requestId: 1 })],
  ['loses its page', ({ page }) => page.socket.terminate()],
  ['outlasts attach', ({ child }) => child.kill()],
])("an experiment's run that %s ends its command", async (_, end) => {
  const asked = [deferred(), deferred()]
  const provider = await model((_, { messages }, number) =>
    asked[number - 1].resolve(Number(messages[0].content)),
  )
  const { child, said } = attach(['--upstream', provider.baseUrl], AGENT)
  const [, origin, address] = await said(/(http:\/\/localhost:\d+)\/#attach=(\S+)/)
  await asked[0].promise

  const page = await barePage({ origin, address })
  const [{ info }] = page.summary.runs[0].sessions
  const job = { overlay: { replace: [] }, timeoutMs: 600_000 }
  void page.ask({ method: 'job', sessionId: info.id, job })

  const id = await asked[1].promise
  expect((await barePage({ origin, address })).summary.runs).toHaveLength(1)

  await end({ page, child })
  await expect.poll(() => sendSignal(id, 0), { timeout: 30_000 }).toBe(false)
})

/** Tells the model its arguments. */
const TELLING = `fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
  method: 'POST',
  body: JSON.stringify({ model: 'm', messages: [{ role: 'user', content: JSON.stringify(process.argv.slice(1)) }] }),
}).then((response) => response.text())`

test('a page fills the names that were typed at the terminal, and nothing else', async () => {
  const heard = []
  const provider = await model((response, { messages }) => {
    heard.push(JSON.parse(messages[0].content))
    say(response, 'Done')
  })
  const { said } = attach(['--upstream', provider.baseUrl], script(TELLING, '{{question}}'))
  const [, origin, address] = await said(/(http:\/\/localhost:\d+)\/#attach=(\S+)/)
  const page = await barePage({ origin, address })

  const job = { overlay: { replace: [] }, timeoutMs: 600_000 }
  const ask = (values, more) => page.ask({ method: 'job', values, job, ...more })
  const start = (values) => page.ask({ method: 'start', values, pause: false })

  expect((await ask({ question: 'Why?', tone: 'dry' })).message).toBe(
    'The command has no {{tone}}.',
  )
  expect((await start({ question: 'Why?', tone: 'dry' })).message).toContain('no {{tone}}')
  expect((await ask({})).message).toContain('{{question}}, which has no value')
  expect((await ask({ question: '--version' })).value.failure).toContain('for an option')
  expect((await start({ question: '--version' })).message).toContain('for an option')
  expect(heard).toEqual([])

  const question = 'Is "A 7" $HOME; or {{question}}?'
  await ask({ question }, { command: ['other'] })
  await expect.poll(() => heard, { timeout: 30_000 }).toEqual([[question]])
})
