import { execFile } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { promisify } from 'node:util'
import { expect, test } from '../e2e/app'
import { timeFloor } from './floor'
import { startModel } from './model'

const REPEATS = 5
const model = await startModel()
test.afterAll(() => model.close())

const report = (what, value, unit = 'ms') => console.log(`${what}: ${Math.round(value)} ${unit}`)
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]
const stepwell = (...args) => promisify(execFile)('node', ['dist/cli/main.js', ...args])

async function timed(work) {
  const began = performance.now()
  await work()
  return performance.now() - began
}

function turnMs(log) {
  const timeOf = (type) => JSON.parse(new RegExp(`^{"type":"${type}".*`, 'm').exec(log)[0]).time
  return timeOf('turn/end') - timeOf('turn/start')
}

async function record(agent) {
  const [file, out] = ['agent.json', 'run.jsonl'].map((name) => test.info().outputPath(name))
  writeFileSync(file, JSON.stringify(agent))
  await stepwell('run', file, '--prompt', 'Go', '--out', out)
  return out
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

test('start-up', async ({ page }) => {
  report('stepwell --version', await timed(() => stepwell('--version')))

  await page.goto('/')
  const usable = await page.waitForFunction(
    () => document.querySelector('.composer') && performance.now(),
  )
  report('first visit, to a usable composer', await usable.jsonValue())
})

for (const [shape, size] of [
  ['steps', 200],
  ['chunks', 50_000],
]) {
  test(`a turn of ${size} ${shape}`, async ({ app }) => {
    const times = { 'bare fetch in Node': [], 'stepwell run': [], app: [] }
    await app.visit()

    for (let repeat = 0; repeat < REPEATS; repeat++) {
      times['bare fetch in Node'].push(await timeFloor(model.agent(shape, size)))
      times['stepwell run'].push(
        turnMs(readFileSync(await record(model.agent(shape, size)), 'utf8')),
      )

      await app.load(model.agent(shape, size))
      await app.send('Go')
      await expect(app.region('Events')).toContainText('turn/end')
      times.app.push(turnMs(await app.download('Session log')))
    }
    for (const [name, values] of Object.entries(times))
      report(`${size} ${shape}, ${name}`, median(values))
  })
}

test('20,000 chunks of Markdown at 1,000 a second', async ({ app, page }) => {
  await app.visit()
  await app.load(model.agent('paced', 20_000))

  const watching = page.evaluate(async () => {
    const gaps = []
    let last = performance.now()

    while (!document.querySelector('[aria-label=Events]').textContent.includes('turn/end')) {
      const now = await new Promise(requestAnimationFrame)
      gaps.push(now - last)
      last = now
    }
    return gaps
  })
  await app.send('Go')
  const gaps = await watching

  report('longest frame', Math.max(...gaps))
  report(
    'frames dropped',
    100 - (100 * gaps.length) / (gaps.reduce((a, b) => a + b) / (1000 / 60)),
    '%',
  )
})

for (const steps of [500, 5000]) {
  test(`a stored session of ${steps} steps`, async ({ app, page }) => {
    const file = await record(model.agent('steps', steps))
    const say = (what, ms) => report(`${steps} steps, ${what}`, ms)
    const total = `${steps.toLocaleString('en')} steps`
    const log = readFileSync(file)

    say('stepwell replay', await timed(() => stepwell('replay', file)))
    await app.visit()
    await page.locator('input[type=file]').setInputFiles(file)
    report(`${steps} steps, log file`, log.length / 1e6, 'MB')
    say('import', await timed(() => expect(page.locator('footer')).toContainText(total)))
    say('export', await timed(() => app.download('Session log')))

    await app.opening(() => app.button('New session').click())
    const stored = page.getByRole('navigation').getByRole('link').nth(1)
    say('open', await untilShown(page, () => stored.click(), 'footer', total))

    const search = page.getByLabel('Search events')
    say(
      'search',
      await untilShown(page, () => search.fill('no such text'), '[aria-label=Events]', 'No event'),
    )
    await search.fill('')

    // A step has six stops, so these land at 90% and then back at 80% of the session.
    for (const share of [0.9, 0.8]) {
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

    await page.getByLabel('Filter').selectOption('Stops where')
    say(
      'search by condition',
      await untilShown(page, () => search.fill('step < 0'), '[aria-label=Events]', 'at no stop'),
    )
  })
}
