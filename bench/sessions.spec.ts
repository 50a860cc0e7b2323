import { appendFileSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { expect, test } from '../e2e/app'
import { report, timed } from './figures'
import { load } from './load'

const SESSIONS = 2000

/** Real prose and code, so that the filters meet as many near misses as they do in use. */
const SOURCE = ['@types', 'playwright-core', 'dexie', 'openai', 'zod', 'vite']
  .map((name) => `node_modules/${name}`)
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((path) => `${folder}/${path}`))
  .filter((path) => /\.(md|ts)$/.test(path))
  .sort()
  .map((path) => readFileSync(path, 'utf8'))
  .join('\n')

/** Each is put into every `every`th session, at the end of its last result. */
const PLANTED = [
  { text: '12,900', every: 125 },
  { text: 'Order QA-7', query: 'qa-7', every: 100 },
  { text: 'split_round_amount()', query: 'ROUND_AMO', every: 50 },
  { text: '退款已经完成', query: '退款', every: 200 },
]
const QUERIES = [
  ...PLANTED.map(({ text, query = text, every }) => [query, SESSIONS / every]),
  ['the request was never answered', 0],
  ['is closed', SESSIONS],
]

let seed = 1
function random() {
  seed = (seed * 48271) % 2147483647
  return seed / 2147483647
}

/** Prices and ids, as a tool might list them. */
function table(chars) {
  const row = () =>
    `${Math.floor(random() * 2 ** 31).toString(36)} ${(13_000 + Math.floor(random() * 80_000)).toLocaleString('en')}\n`
  return Array.from({ length: chars / 14 }, row).join('')
}

function excerpt(chars) {
  const start = Math.floor(random() * (SOURCE.length - chars))
  return SOURCE.slice(start, start + chars).toWellFormed()
}

/** How many characters the `n`th session has. */
const SIZES = {
  'of 1 to 4 kB': () => 1000 * 4 ** random(),
  'of 5 to 200 kB, and five of 4 MB': (n) => (n % 400 === 7 ? 4_000_000 : 5000 * 40 ** random()),
}

function conversation(n, chars) {
  const steps = Math.min(200, Math.ceil(chars / 6000))
  const planted = PLANTED.filter(({ every }) => n % every === 0).map(({ text }) => text)

  const calls = Array.from({ length: steps }, (_, step) => {
    const [id, name] = [`call${step}`, step % 4 === 3 ? 'list' : 'read']
    const result = (name === 'list' ? table : excerpt)(Math.floor(chars / steps))
    const call = { id, type: 'function', function: { name, arguments: `{"part":${step}}` } }

    return [
      { role: 'assistant', tool_calls: [call] },
      {
        role: 'tool',
        tool_call_id: id,
        content: step === steps - 1 ? [result, ...planted].join(' ') : result,
      },
    ]
  })
  const answer = { role: 'assistant', content: `Case ${n} is closed.` }
  return {
    messages: [{ role: 'user', content: `Look into case ${n}.` }, ...calls.flat(), answer],
  }
}

/** From the input until the first row that matches is drawn, and until the answer is whole, on the page's own clock. */
function timeSearch(page, query) {
  return page.evaluate(async (query) => {
    const [box, found] = document.querySelectorAll('.sessions-tools :is(input, output)')
    const frame = () => new Promise(requestAnimationFrame)
    const marked = () => document.querySelector('mark')?.textContent.toLowerCase()
    const began = performance.now()
    let first

    box.select()
    document.execCommand('insertText', false, query)
    do {
      await frame()
      if (marked() === query.toLowerCase()) first ??= performance.now() - began
    } while (found.ariaBusy === 'true')

    return { first, whole: performance.now() - began }
  }, query)
}

/** The time between frames while the table scrolls by ten rows in each. */
function timeScrolling(page) {
  return page.evaluate(async () => {
    const scroller = document.querySelector('.sessions-table').parentElement
    const times = []

    for (let frame = 0; frame < 150; frame++) {
      scroller.scrollTop += 410
      times.push(await new Promise(requestAnimationFrame))
    }
    return times.slice(1).map((time, frame) => time - times[frame])
  })
}

/** From a click on each heading until the next frame is drawn. */
function timeSorting(page) {
  return page.evaluate(async () => {
    const times = []

    for (const heading of document.querySelectorAll('.sessions-table th button')) {
      const began = performance.now()
      heading.click()
      await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))
      times.push(performance.now() - began)
    }
    return times
  })
}

/** Waits for an element, and gives the time since the page began to load. */
async function until(page, selector) {
  const found = await page.waitForFunction(
    (selector) => document.querySelector(selector) && performance.now(),
    selector,
  )
  return found.jsonValue()
}

const FILLED = '.outcome'
const COMPLETE = 'output[aria-busy=false]'

async function reportFirstVisit(app) {
  const { page } = app
  const used = () => page.evaluate(async () => (await navigator.storage.estimate()).usage / 1e6)
  report('storage before the first visit', await used(), 'MB')

  const filling = await timed(() =>
    app
      .button('Sessions')
      .click()
      .then(() => until(page, FILLED)),
  )
  const reading = await timed(() => until(page, COMPLETE))

  report('first visit, to the first filled rows', filling)
  report('first visit, until all are read', (filling + reading) / 1000, 's')
  report('storage with the catalog', await used(), 'MB')
}

/** Each round begins with a reload, and its first search comes while the filters are still being loaded. */
async function reportSearches(page) {
  const found = page.getByRole('status', { name: 'Sessions found' })
  const [tables, earliest, times] = [[], [], QUERIES.map(() => [])]

  for (let round = 0; round < 5; round++) {
    await page.goto('about:blank')
    await page.goto('/#sessions=')
    tables.push(await until(page, FILLED))
    earliest.push((await timeSearch(page, 'case 1234.')).whole)

    for (const [nth, [query, matches]] of QUERIES.entries()) {
      times[nth].push(await timeSearch(page, query))
      await expect(found).toHaveText(new RegExp(`^${matches.toLocaleString('en')} of`))
    }
  }

  report('a reload, to the filled table', tables)
  report('a search in the moment that the table appears', earliest)
  for (const [nth, [query, matches]] of QUERIES.entries()) {
    const all = (key) => times[nth].map((time) => time[key])

    if (matches === SESSIONS) report(`“${query}”, the first screen of hits`, all('first'))
    report(`“${query}”, all ${matches} hits`, all('whole'))
  }
}

for (const [sizes, charsOf] of Object.entries(SIZES)) {
  test(`a search through 2,000 sessions ${sizes}`, async ({ app, page }) => {
    const file = test.info().outputPath('sessions.jsonl')

    for (let n = 0; n < SESSIONS; n++)
      appendFileSync(file, `${JSON.stringify(conversation(n, charsOf(n)))}\n`)
    report(`2,000 sessions ${sizes}, their file`, statSync(file).size / 1e6, 'MB')

    page.setDefaultTimeout(600_000)
    await app.visit()
    await load(page, file)
    await expect(page.getByText('Imported 2,000 sessions')).toBeVisible()

    await reportFirstVisit(app)
    report('a frame while the table scrolls', await timeScrolling(page))
    report('sorting by a column', await timeSorting(page))
    await reportSearches(page)
  })
}
