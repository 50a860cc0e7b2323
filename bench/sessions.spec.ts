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

/** From 5 to 200 kB of text, and 4 MB in every 400th. */
function conversation(n) {
  const chars = n % 400 === 7 ? 4_000_000 : 5000 * 40 ** random()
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

test('a search through 2,000 sessions', async ({ app, page }) => {
  const file = test.info().outputPath('sessions.jsonl')
  const found = page.getByRole('status', { name: 'Sessions found' })
  const untilFilled = () =>
    page.waitForFunction(() => document.querySelector('.outcome') && performance.now())
  const untilComplete = () =>
    page.waitForFunction(
      () => document.querySelector('output[aria-busy=false]') && performance.now(),
    )
  const used = () => page.evaluate(async () => (await navigator.storage.estimate()).usage / 1e6)

  for (let n = 0; n < SESSIONS; n++) appendFileSync(file, `${JSON.stringify(conversation(n))}\n`)
  report('2,000 sessions, their file', statSync(file).size / 1e6, 'MB')

  await app.visit()
  await load(page, file)
  await expect(page.getByText('Imported 2,000 sessions')).toBeVisible()
  report('storage before the first visit', await used(), 'MB')

  const filling = await timed(() => app.button('Sessions').click().then(untilFilled))
  report('first visit, to the first filled rows', filling)
  report('first visit, to a complete index', (filling + (await timed(untilComplete))) / 1000, 's')
  report('storage with the index', await used(), 'MB')

  const [tables, fromLinks] = [[], []]
  for (const [query, matches] of QUERIES) {
    const times = []

    for (let round = 0; round < 3; round++) {
      await page.goto('about:blank')
      await page.goto('/#sessions=')
      tables.push(await (await untilFilled()).jsonValue())
      await untilComplete()

      times.push(await timeSearch(page, query))
      await expect(found).toHaveText(new RegExp(`^${matches.toLocaleString('en')} of`))
    }
    await page.reload()
    if (matches < SESSIONS) fromLinks.push(await (await untilComplete()).jsonValue())

    if (matches > 0)
      report(
        `“${query}” after a reload, first hit`,
        times.map(({ first }) => first),
      )
    report(
      `“${query}” after a reload, all ${matches} hits`,
      times.map(({ whole }) => whole),
    )
  }
  report('a reload, to the filled table', tables)
  report('a reload with a search in the URL, to all its hits', fromLinks)
})
