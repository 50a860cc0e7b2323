import { refuse } from '../src/testing/server'
import { expect, LOOKUP, lookupModel, test } from './app'

const knowsOneModel = (response, body) =>
  body.model === 'right'
    ? lookupModel(response, body)
    : refuse(response, 404, { error: { message: `No model ${body.model}` } })

async function setPrompt(app, text) {
  await app.tab('Agent')
  await app.field('System prompt').fill(text)
  await app.tab('Conversation')
}

test('a failed turn has Retry, which uses the mended model name', async ({ app, agentOn }) => {
  const { baseUrl, sent } = await agentOn(knowsOneModel)
  await app.send('Go')
  await app.finished('No model test-model')

  await app.connect(baseUrl, { model: 'right' })
  await app.opening(() => app.button('Retry').click())
  await app.finished('Heard: Found it')

  expect(sent(1)).toEqual({ ...sent(0), model: 'right' })
  await expect(app.button('Retry')).toBeHidden()
})

test('Retry also restarts a turn that failed before its first stop', async ({ app, agentOn }) => {
  const code = "export default { 'agent/pre-step'() { throw new Error('Broken') } }"
  const { sent } = await agentOn(lookupModel, { hooks: [{ name: 'broken', code }] })
  await app.send('Go')
  await app.finished('Broken')

  await app.section('Hooks')
  await app.choose('Actions for broken', 'Remove')
  await app.tab('Conversation')
  await app.opening(() => app.button('Retry').click())
  await app.finished('Heard: Found it')

  expect(sent(0).messages.at(-1).content).toBe('Go')
})

test('running again from the past uses a later fix, and offers the original', async ({
  app,
  agentOn,
  page,
}) => {
  const { sent, requests } = await agentOn(lookupModel, { system: 'Old', tools: [LOOKUP] })
  await app.send('Go')
  await app.finished('Heard')
  await expect(app.button('Retry the original')).toBeHidden()
  await setPrompt(app, 'Fixed')
  await expect(app.inspector).toContainText('uses your later changes to the agent: system.')

  async function promptSentBy(name, prepare) {
    const next = requests.length
    await prepare?.()
    await app.opening(() => app.button(name).click())
    await app.finished('Heard')
    await app.opening(() => page.goBack())
    return sent(next).messages[0].content
  }
  const editResult = async () => {
    await app.call('lookup').click()
    await app.button('Edit result').click()
    await app.field('Result').fill('Edited')
  }

  expect(await promptSentBy('Retry from here')).toBe('Fixed')
  expect(await promptSentBy('Retry the original')).toBe('Old')
  expect(await promptSentBy('Rerun from here', editResult)).toBe('Fixed')
  expect(await promptSentBy('Rerun with the original', editResult)).toBe('Old')
})
