import { assistant, call, result, sidechain, user } from '../src/testing/claude-code-log'
import { jsonl } from '../src/testing/importing'
import { callTool, say } from '../src/testing/server'
import { expect, expectAccessible, test } from './app'

/** Claude Code's records of a prompt, a step for each `[tool, input, result]`, and an answer. */
function records(prompt, steps, answer) {
  const idOf = (step) => (step === 0 ? prompt : `${prompt} result ${step}`)
  const work = steps.flatMap(([name, input, text], place) => {
    const id = `${prompt} call ${place + 1}`
    return [call(id, idOf(place), id, { name, input }), result(idOf(place + 1), id, id, text)]
  })
  return [user(prompt, null), ...work, assistant(answer, idOf(steps.length))]
}

function refundLog() {
  const reads = Array.from({ length: 200 }, (_, n) => [
    'Read',
    { file_path: `m${n + 1}.py` },
    `${'pass\n'.repeat(400)}${n === 99 ? 'the needle' : ''}`,
  ])
  const fix = { file_path: 'split.py', old_string: 'round(total)', new_string: 'floor(total)' }
  const main = records(
    'Fix the refund',
    [...reads, ['Edit', fix, 'Updated'], ['Task', { prompt: 'Write the docs' }, 'Written']],
    'It is fixed.',
  )
  const write = ['Write', { file_path: 'README.md', content: 'Another Needle\n' }, 'Saved']
  const docs = sidechain('a', records('Write the docs', [write], 'The docs are there.'))

  return jsonl([...main.slice(0, -2), ...docs, ...main.slice(-2)])
}

const branch = (app, name) => app.conversation.getByRole('button', { name })

test.describe('an imported run', () => {
  test.beforeEach(async ({ app }) => {
    await app.visit()
    await app.opening(() => app.upload(refundLog(), 'run.jsonl'))
    await app.finished('It is fixed.')
  })

  test('folds its reads, opens its sub-agent in place, and is searched whole', async ({
    app,
    page,
  }) => {
    const fold = branch(app, 'Steps 1 to 200 · 200 Read')
    const subAgent = branch(app, /Sub-agent: Write the docs 2 steps · 220 tokens/)
    const find = app.conversation.getByRole('search')

    await expect(app.call('split.py')).toContainText('+1 −1')
    await expect(app.conversation.locator('ins')).toHaveText('floor')
    await subAgent.click()
    await expect(app.conversation).toContainText('The docs are there.')
    await subAgent.click()
    await expect(app.conversation).not.toContainText('The docs are there.')

    await fold.click()
    await expect(app.call('m1.py')).toBeInViewport()
    await expect(app.call('m200.py')).toHaveCount(0)
    await app.button('Fold everything').click()
    await expect(app.call('m1.py')).toHaveCount(0)

    await page.keyboard.press('Control+f')
    await find.getByRole('searchbox').fill('needle')
    await expect(find).toContainText('1 of 2')
    await expect(find.locator('mark')).toHaveText('needle')
    await expect(app.call('m100.py')).toBeInViewport()

    await page.keyboard.press('Enter')
    await expect(find).toContainText('Write the docs · Step 1 · Write')
    await expect(app.call('README.md')).toBeInViewport()
    await expectAccessible(page)

    await page.keyboard.press('Escape')
    await expect(find).toBeHidden()
    await expect(app.call('README.md')).toBeFocused()

    await app.button('Find').click()
    await expect(find.getByRole('searchbox')).toBeFocused()
  })

  test('opens the fold of a step that is chosen in the Overview, and marks its row', async ({
    app,
  }) => {
    await app.tab('Overview')
    await app.region('Overview').getByRole('slider').press('Home')

    await expect(app.conversation.locator('[data-selected=true]')).toContainText('m1.py')
    await expect(app.call('m1.py')).toBeInViewport()
  })

  test('goes to the cursor when that moves, also after the user has scrolled away', async ({
    app,
    page,
  }) => {
    await branch(app, 'Steps 1 to 200 · 200 Read').click()
    await app.button('Step back').click()
    await expect(app.call('split.py')).toBeInViewport()

    await app.call('split.py').hover()
    await page.mouse.wheel(0, -50_000)
    await expect(app.call('m1.py')).toBeInViewport()
    await app.button('Step back').click()
    await expect(app.call('split.py')).toBeInViewport()
  })

  test('lists the files that it and its sub-agent changed, each with its step', async ({
    app,
    page,
  }) => {
    const files = app.region('Files')
    const tab = page.getByRole('tab', { name: 'Files', exact: true })

    await expect(tab).toHaveText('Files 2')
    await tab.click()
    await expect(files).toContainText('2 files changed +2 −1')
    await expect(files).toContainText('The call does not say what was there before')
    await expectAccessible(page)

    await app.button('Step 201 · Edit', files).click()
    await expect(app.inspector).toContainText('floor')

    await app.opening(() => files.getByRole('button', { name: /^Step 1 · Write/ }).click())
    await expect(app.inspector).toContainText('Another Needle')
    await expect(files).toContainText('1 file changed')
  })
})

test('a selected call is in view after a reload, also above a long answer', async ({
  app,
  page,
}) => {
  const read = ['Read', { file_path: 'm1.py' }, 'pass']
  const log = jsonl(records('Read it', [read], `${'A line.\n\n'.repeat(80)}That is all.`))
  await app.visit()
  await app.opening(() => app.upload(log, 'run.jsonl'))

  await app.call('m1.py').click()
  await expect(page).toHaveURL(/event=/)
  await page.reload()

  await expect(app.conversation).toContainText('That is all.')
  await expect(app.inspector).toContainText('m1.py')
  await expect(app.call('m1.py')).toBeInViewport()
})

test('a live run folds behind its newest calls, and a selected call stays on show', async ({
  app,
  agentOn,
}) => {
  let release
  const released = new Promise((resolve) => {
    release = resolve
  })
  await agentOn(async (response, { messages }) => {
    const done = messages.filter(({ role }) => role === 'tool').length
    if (done === 2) await released
    return done < 12
      ? callTool(response, 'lookup', { q: `item-${done + 1};` })
      : say(response, 'All seen.')
  })

  await app.send('Look')
  await app.call('item-2;').click()
  release()

  const fold = branch(app, 'Steps 1 to 10 · 10 lookup')
  await expect(fold).toHaveAttribute('aria-expanded', 'true')
  await expect(app.call('item-2;')).toBeInViewport()

  await fold.click()
  await expect(app.call('lookup')).toHaveText([/item-11;/, /item-12;/])
})
