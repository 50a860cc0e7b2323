import { expectPaired } from '../src/testing/paired'
import { callTool, say } from '../src/testing/server'
import { expect, LOOKUP, lookupModel, test } from './app'

const inspect = (app, text) =>
  app.button('Inspect', app.conversation.locator('.talk', { hasText: text })).click()

async function replace(app, noun, field, text) {
  await app.button(`Edit ${noun}`).click()
  await app.field(field).fill(text)
  await app.button('Save').click()
}

/** Each pauses at a stop, edits there, and names what the next request must hold. */
const EDITS = {
  'the prompt': [
    'before request',
    /"role":"system","content":"Be brief."/,
    async (app) => {
      await app.tab('Agent')
      await app.field('System prompt').fill('Be brief.')
      await app.tab('Conversation')
    },
  ],
  'the model': [
    'before request',
    /^{"model":"other"/,
    (app, baseUrl) => app.connect(baseUrl, { model: 'other' }),
  ],
  'the parameters': [
    'before request',
    /"temperature":0.25/,
    async (app) => {
      await app.tab('Agent')
      await app.region('Agent').getByText('Model', { exact: true }).click()
      await app.field('Parameters').fill('{"temperature": 0.25}')
      await app.tab('Conversation')
    },
  ],
  'a message': [
    'before request',
    /"content":"Stay"/,
    async (app) => {
      await inspect(app, 'Go')
      await replace(app, 'text', 'Text', 'Stay')
      await expect(app.inspector.getByRole('figure', { name: 'Original text' })).toContainText('Go')
    },
  ],
  'an answer for the model': [
    'before request',
    /"content":"By hand".*"content":"Found it"/,
    async (app) => {
      await app.button('Answer for the model').click()
      await app.field('Reply').fill('By hand')
      await app.field('Calls').fill('[{"name": "lookup", "arguments": {"q": "y"}}]')
      await app.button('Save').click()
    },
  ],
  'the reply': [
    'after response',
    /"q\\":\\"new.*"content":"Found it"/,
    (app) => replace(app, 'reply', 'Calls', '[{"name": "lookup", "arguments": {"q": "new"}}]'),
  ],
  'the arguments': [
    'before tool',
    /"role":"tool","tool_call_id":"call_1","content":"File B"/,
    async (app) => {
      await app.field('Arguments').fill('{"path": 1}')
      await app.button('Run call').click()
      await expect(app.inspector.getByRole('alert')).toContainText(
        'Invalid arguments for read_file',
      )
      await app.field('Arguments').fill('{"path": "b"}')
      await app.button('Run call').click()
      await expect(app.call('read_file')).toContainText('edited')
      await expect(app.status).toHaveText(/^Paused after tool/)
    },
    (response, body, nth) =>
      nth === 1 ? callTool(response, 'read_file', { path: 'a' }) : lookupModel(response, body),
  ],
  'an answer for the tool': [
    'before tool',
    /"content":"Mine"/,
    async (app) => {
      await app.button('Answer myself').click()
      await app.field('Result').fill('Mine')
      await app.button('Save').click()
    },
  ],
  'a skipped call': [
    'before tool',
    /The user skipped this call/,
    (app) => app.button('Skip').click(),
  ],
  'a result': [
    'after tool',
    /"content":"Fixed"/,
    async (app) => {
      await replace(app, 'result', 'Result', 'Fixed')
      await expect(app.call('lookup')).toContainText('edited')
      await expect(app.inspector.getByRole('figure', { name: 'Original result' })).toContainText(
        'Found it',
      )
    },
  ],
  'a deleted result': [
    'after tool',
    /"content":"No result."/,
    (app) => app.button('Delete result').click(),
  ],
  'a deleted reply': [
    'after tool',
    /"content":"Go"}\],/,
    async (app) => {
      await app.button('Model request', app.region('Timeline')).click()
      await app.button('Delete reply').click()
    },
  ],
}

for (const [what, [stop, onWire, edit, model = lookupModel]] of Object.entries(EDITS)) {
  test(`editing ${what} changes the next request on the wire, and the log replays`, async ({
    app,
    agentOn,
    page,
  }) => {
    const tools = [LOOKUP, { kind: 'builtin', name: 'read_file' }]
    const { requests, baseUrl } = await agentOn(model, {
      tools,
      files: { a: 'File A', b: 'File B' },
    })
    await app.breakAt('stop', stop)
    await app.send('Go')
    await expect(app.status).toContainText(`Paused ${stop}`)
    const next = requests.length

    await edit(app, baseUrl)
    await app.clearBreakpoint(stop)
    await app.button('Continue').click()
    await app.finished('Heard')

    expect(requests[next].body).toMatch(onWire)
    for (const { body } of requests) expectPaired(body)

    await app.choose('More', 'Replay')
    await app.button('Check this log').click()
    await expect(page.getByRole('alert')).toContainText('with no difference')
  })
}

test('the plan is edited on its graph, and a cycle is refused with the reason', async ({
  app,
  agentOn,
  page,
}) => {
  const { sent } = await agentOn(lookupModel, { strategy: 'plan' })
  await app.breakAt('stop', 'after decompose')
  await app.send('Go')

  await app.button('Add node').click()
  await app.field('Id').fill('c')
  await app.field('Description').fill('Do c')
  await app.button('Save').click()
  await app.choose('Actions for b', 'Remove')

  await app.choose('Actions for c', 'Edit')
  await app.field('Description').fill('Do c first')
  await app.button('Save').click()

  const handle = (id, type) =>
    app.region('Plan').locator(`[data-id=${id}] .react-flow__handle.${type}`)
  await expect(app.region('Plan')).toContainText('Revision 3')
  await handle('c', 'source').dragTo(handle('a', 'target'), { steps: 5 })
  await expect(app.region('Plan')).toContainText('Revision 4')

  await app.choose('Actions for c', 'Edit')
  await page.getByRole('checkbox', { name: 'a', exact: true }).check()
  await app.button('Save').click()
  await expect(page.getByRole('alert')).toContainText('a cycle: a → c → a')
  await app.button('Close').click()

  await app.button('Continue').click()
  await app.finished('The final answer.')
  expect(sent(1).messages.at(-1).content).toMatch(
    /node "c" of the plan: Do c first.*- a \(waiting\): Do a\n- c/s,
  )
})

test('a wrong answer in a 30-step run is traced, fixed and rerun in five clicks', async ({
  app,
  agentOn,
  page,
}) => {
  const files = Object.fromEntries(
    Array.from({ length: 29 }, (_, n) => [`part-${n}`, n === 6 ? '9999' : '1']),
  )

  await agentOn(
    (response, { messages }) => {
      const parts = messages
        .filter(({ role }) => role === 'tool')
        .map(({ content }) => Number(content))
      if (parts.length < 29)
        return callTool(response, 'read_file', { path: `part-${parts.length}` })
      return say(response, `The sum is ${parts.reduce((a, b) => a + b)}.`)
    },
    { files, tools: [{ kind: 'builtin', name: 'read_file' }] },
  )
  await app.send('Add up the parts')
  await app.finished('The sum is 10027.')
  await expect(page.getByRole('contentinfo')).toContainText('30 steps')

  await app.conversation.getByRole('button', { name: /^Steps 1 to 27/ }).click()
  await app.call('9999').click()
  await app.button('Edit result').click()
  await app.field('Result').click()
  await app.field('Result').fill('1')
  await app.button('Rerun from here').click()
  await app.finished('The sum is 29.')
})

test('a reworded request is planned anew when it is rerun', async ({ app, agentOn }) => {
  const { sent, requests } = await agentOn(lookupModel, { strategy: 'plan' })
  await app.send('Go')
  await app.finished('The final answer.')
  const first = requests.length

  await app.button('Inspect', app.conversation.locator('.bubble')).click()
  await app.button('Edit text').click()
  await app.field('Text').fill('Stay')
  await app.opening(() => app.button('Rerun from here').click())
  await app.finished('The final answer.')

  expect(sent(first).messages).toMatchObject([{ role: 'system' }, { content: 'Stay' }])
  await expect(app.conversation.locator('.bubble')).toContainText('Stayedited')
})

test('a key applies what is typed, and going on never drops an open edit', async ({
  app,
  agentOn,
  page,
}) => {
  const { sent } = await agentOn(lookupModel)
  await app.breakAt('stop', 'after tool')
  await app.send('Go')
  await expect(app.status).toHaveText(/^Paused after tool/)

  await app.button('Edit result').click()
  await app.field('Result').fill('Typed')
  await app.tab('Request')
  await app.button('Continue').click()
  await expect(page.getByRole('alert')).toContainText('Finish or cancel your edit')
  await app.tab('Summary')
  await app.button('Save').click()
  await expect(app.call('lookup')).toContainText('edited')

  await app.tab('Agent')
  await app.field('System prompt').fill('Still in the field')
  await expect(page.getByRole('contentinfo')).toContainText('Unsaved edit')
  await page.keyboard.press('F8')
  await expect(app.status).toHaveText('Idle')
  expect(sent().messages.map(({ content }) => content)).toEqual([
    'Still in the field',
    'Go',
    '',
    'Typed',
  ])
})

test('an agent edited in the past forks once, when asked, with the latest breakpoints', async ({
  app,
  agentOn,
  page,
}) => {
  await agentOn(lookupModel)
  await app.send('Go')
  await app.finished('Heard')
  await page.getByRole('slider', { name: 'Cursor' }).fill('1')
  await app.breakAt('tool', 'lookup')

  await app.tab('Agent')
  await app.field('System prompt').fill('New')
  await app.opening(() => app.button('Save in a fork').dblclick())
  await app.button('Continue').click()

  await expect(app.status).toHaveText('Paused before tool · lookup')
  await expect(page.getByRole('navigation').getByRole('link')).toHaveText([
    'Go',
    'System prompt changed',
  ])
})

test('a later message that is edited from an early stop is the one that changes', async ({
  app,
  agentOn,
  page,
}) => {
  await agentOn(lookupModel)
  await app.send('First')
  await app.finished('Heard')
  await app.send('Second')
  await expect(page.getByRole('contentinfo')).toContainText('4 steps')

  await page.getByRole('slider', { name: 'Cursor' }).fill('0')
  await app.tab('Events')
  await page.getByLabel('Search events').fill('Second')
  await app.region('Events').locator('.event', { hasText: 'user/message' }).click()
  await app.button('Edit text').click()
  await app.field('Text').fill('Changed')
  await app.opening(() => app.button('Save in a fork').click())

  await expect(app.conversation.locator('.bubble')).toHaveText([/^First$/, /^Changededited/])
})

test('calls that have run can be changed only by running them again', async ({ app, agentOn }) => {
  await agentOn(lookupModel)
  await app.send('Go')
  await app.finished('Heard')

  await app.button('Model request', app.region('Timeline')).first().click()
  await replace(
    app,
    'reply',
    'Calls',
    '[{"id": "call_1", "name": "lookup", "arguments": {"q": "new"}}]',
  )
  await expect(app.inspector.getByRole('alert')).toContainText('These calls have begun')

  await app.opening(() => app.button('Rerun from here').click())
  await expect(app.call('lookup')).toContainText(['new'])
})
