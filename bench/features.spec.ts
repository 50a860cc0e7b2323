import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import { expect, test } from '../e2e/app'
import { claudeCodeLog } from './claude-code-log'
import { report, stepwell, timed } from './figures'
import { load } from './load'
import { startModel } from './model'

const model = await startModel()
test.afterAll(() => model.close())

function saved(name, content) {
  writeFileSync(test.info().outputPath(name), content)
  return test.info().outputPath(name)
}

/** The page's heap and its workers', in megabytes, after a collection. */
async function heapOf(page) {
  const session = await page.context().newCDPSession(page)
  const { targetInfos } = await session.send('Target.getTargets')
  await session.send('HeapProfiler.collectGarbage')
  let bytes = (await session.send('Runtime.getHeapUsage')).usedSize

  let asked = 0

  for (const { targetId } of targetInfos.filter(({ type }) => type === 'worker')) {
    const { sessionId } = await session.send('Target.attachToTarget', { targetId })
    const ask = (method) =>
      new Promise((resolve) => {
        const id = ++asked
        session.on('Target.receivedMessageFromTarget', ({ message }) => {
          if (JSON.parse(message).id === id) resolve(JSON.parse(message).result)
        })
        session.send('Target.sendMessageToTarget', {
          sessionId,
          message: JSON.stringify({ id, method }),
        })
      })

    await ask('HeapProfiler.collectGarbage')
    bytes += (await ask('Runtime.getHeapUsage')).usedSize
  }
  return bytes / 1e6
}

async function untilUsable(page) {
  await page.goto('/')
  const usable = await page.waitForFunction(
    () => document.querySelector('.composer') && performance.now(),
  )
  return usable.jsonValue()
}

/** From an action until the page has drawn `text`, on the page's own clock. */
async function untilShown(page, action, selector, text) {
  await page.evaluate(() => {
    window.began = undefined
    const begin = () => {
      window.began ??= performance.now()
    }
    for (const type of ['click', 'input', 'change']) {
      addEventListener(type, begin, {
        capture: true,
        once: true,
      })
    }
  })
  const shown = page.waitForFunction(
    ([selector, text]) =>
      window.began &&
      document.querySelector(selector)?.textContent.includes(text) &&
      performance.now() - window.began,
    [selector, text],
  )
  await action()
  return (await shown).jsonValue()
}

test('start-up', async ({ browser }) => {
  const [times, scripts] = [[], new Set()]

  for (let visit = 0; visit < 5; visit++) {
    const page = await browser.newPage()
    page.on('request', (request) => scripts.add(/assets.*\.js$/.exec(request.url())?.[0]))
    times.push(await untilUsable(page))
    await page.close()
  }

  const sizes = [...scripts]
    .filter(Boolean)
    .map((path) => gzipSync(readFileSync(`dist/app/${path}`)).length)
  report('first visit, to a usable composer', times)
  report('its JavaScript with the worker, gzipped', sizes.reduce((a, b) => a + b) / 1000, 'kB')
  report('stepwell --version', await timed(() => stepwell('--version')))
})

test('many sessions', async ({ app, page }) => {
  const log = readFileSync(await model.record('steps', 20), 'utf8')
  const links = page.getByRole('navigation').getByRole('link')
  await app.visit()
  await load(
    page,
    saved(
      'many.jsonl',
      Array.from({ length: 2000 }, (_, n) => log.replace(/"id":"[^"]*"/, `"id":"s${n}"`)).join(''),
    ),
  )
  await expect(page.getByText('Imported 2,000 sessions')).toBeVisible()

  report('2,000 stored sessions, to a usable composer', await untilUsable(page))
  for (let opened = 1; opened <= 60; opened++) {
    await app.opening(() => links.nth(opened).click())
    if (opened % 50 === 10) report(`heap after opening ${opened}`, await heapOf(page), 'MB')
  }
})

test('a log of DeepSeek Harness', async ({ app, page }) => {
  test.skip(!process.env.STEPWELL_CORPUS)
  await app.visit()
  await load(page, `${process.env.STEPWELL_CORPUS}/logs/dsh/five-hundred-steps.zip`)
  await expect(page.locator('footer')).toContainText('500 steps')

  await app.opening(() => app.button('New session').click())
  const stored = page.getByRole('navigation').getByRole('link').nth(1)
  report(
    'its 500 steps, open',
    await untilShown(page, () => stored.click(), '.overview', '500 steps'),
  )
})

test('a fork at the end of 100,000 events', async ({ app, page }) => {
  await app.visit()
  await load(page, await model.record('steps', 1640))
  await expect(page.locator('footer')).toContainText('1,640 steps')
  report(
    '100,000 events, fork',
    await untilShown(page, () => app.button('Fork').click(), 'h1', 'Fork'),
  )
})

for (const megabytes of [1, 100]) {
  test(`a Claude Code log of ${megabytes} MB`, async ({ app, page }) => {
    const file = saved('log.jsonl', claudeCodeLog(megabytes))
    await app.visit()

    const frames = page.evaluate(async () => {
      let [last, longest] = [performance.now(), 0]
      while (!document.querySelector('.banner')) {
        const now = await new Promise(requestAnimationFrame)
        ;[last, longest] = [now, Math.max(longest, now - last)]
      }
      return longest
    })
    report(
      `${megabytes} MB of Claude Code, import`,
      await timed(() => Promise.all([load(page, file), frames])),
    )
    report('its longest frame', await frames)
    report(
      'stepwell convert --to atif',
      await timed(() => stepwell('convert', file, '--to', 'atif')),
    )

    report('stepwell report', await timed(() => stepwell('report', file)))

    const converting = await timed(() => stepwell('convert', file, '--to', 'jsonl'))
    report('stepwell convert --to jsonl', converting)
    report('its rate', (1000 * megabytes) / converting, 'MB/s')
  })
}

for (const runs of [20, 1000]) {
  test(`an experiment of ${runs} runs`, async ({ app, page }) => {
    const cases = Array.from({ length: runs }, (_, n) => ({ n }))
    const file = saved(
      'experiment.json',
      JSON.stringify({
        agent: model.agent('chunks', 50),
        prompt: '{{n}}',
        cases,
        assert: [{ type: 'regex', value: 'END$' }],
      }),
    )
    report(`${runs} runs, stepwell eval`, await timed(() => stepwell('eval', file)))

    await app.visit()
    await load(page, file)
    await app.button('Run').click()
    report(
      `${runs} runs, in the app`,
      await untilShown(page, () => app.button('Enable').click(), '.run-bar', 'Every run is done'),
    )
  })
}

test("users' code", async () => {
  const code = { tools: [{ kind: 'script', name: 'lookup', code: 'export default ({ q }) => q' }] }
  const hooks = {
    hooks: [{ name: 'h', code: "export default { 'tools/pre-execute': (use, next) => next() }" }],
  }

  for (const [name, more] of Object.entries({ 'a script tool': code, 'a hook': hooks })) {
    for (const steps of [20, 500]) {
      const file = saved('agent.json', JSON.stringify({ ...model.agent('steps', steps), ...more }))
      report(
        `${steps} steps with ${name}, stepwell run`,
        await timed(() => stepwell('run', file, '--prompt', 'Go')),
      )
    }
  }
})

for (const steps of [500, 5000]) {
  test(`a stored session of ${steps} steps`, async ({ app, page }) => {
    const file = await model.record('steps', steps)
    const say = (what, ms) => report(`${steps} steps, ${what}`, ms)
    const total = `${steps.toLocaleString('en')} steps`

    say('stepwell replay', await timed(() => stepwell('replay', file)))
    say('stepwell report', await timed(() => stepwell('report', file)))
    for (const format of ['html', 'otlp'])
      say(
        `stepwell convert --to ${format}`,
        await timed(() => stepwell('convert', file, '--to', format)),
      )
    await app.visit()
    await load(page, file)
    report(`${steps} steps, log file`, statSync(file).size / 1e6, 'MB')
    say('import', await timed(() => expect(page.locator('footer')).toContainText(total)))
    say('export', await timed(() => app.download('Session log')))

    await app.opening(() => app.button('New session').click())
    const stored = page.getByRole('navigation').getByRole('link').nth(1)
    say('open, to its overview', await untilShown(page, () => stored.click(), '.overview', total))

    report(`${steps} steps, heap`, await heapOf(page), 'MB')

    await app.tab('Events')
    const search = page.getByLabel('Search events')
    say(
      'search',
      await untilShown(page, () => search.fill('no such text'), '[aria-label=Events]', 'No event'),
    )
    await search.fill('')

    // A step has six stops, so these land at those shares of the session.
    for (const share of [0.9, 0.2, 0.8]) {
      const scrub = () =>
        page.getByLabel('Cursor', { exact: true }).fill(String(6 * share * steps - 3))
      const reached = `${(share * steps).toLocaleString('en')} steps`
      say(`move the cursor to ${share * 100}%`, await untilShown(page, scrub, 'footer', reached))
    }
    say('fork', await untilShown(page, () => app.button('Fork').click(), 'output', 'Paused'))

    await app.button('More').click()
    const compare = () => page.getByRole('menuitem', { name: 'Compare' }).click()
    say('compare', await untilShown(page, compare, '[role=dialog]', 'They share'))
    await page.keyboard.press('Escape')

    await app.tab('Events')
    await page.getByLabel('Filter').selectOption('Stops where')
    say(
      'search by condition',
      await untilShown(page, () => search.fill('step < 0'), '[aria-label=Events]', 'at no stop'),
    )
  })
}
