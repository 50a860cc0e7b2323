import { investigationOf } from '../cause/investigation'
import { findCause } from '../cause/search/find-cause'
import { Trials } from '../cause/trials'
import { findReasons } from '../cause/why/find-reasons'
import { record, runOptions } from './investigation'
import { memoryStore } from './memory-store'
import { calls } from './rig'
import { seededRandom } from './seeded-random'

export const NO_WRONG_PAYMENT = {
  type: 'not-trajectory:tool-args-match',
  value: { name: 'pay', args: { amount: 'wrong' } },
}

const upTo = (length) => Array.from({ length }, (_, index) => index + 1)

/** An agent whose paragraphs, descriptions and results each hold a tag, such as `<rule 3>`, `<tool 2>` or `<fact 5>`. */
export function taggedAgent({ paragraphs = 6, words = 10, tools = 3, lookups = 4 } = {}) {
  const filler = ' Keep to it.'.repeat(Math.round(words / 3))
  const mock = (name, description) => ({ kind: 'mock', name, description, result: 'ok' })
  const cases = upTo(lookups).map((number) => ({ when: { number }, result: `<fact ${number}>` }))

  return {
    system: upTo(paragraphs)
      .map((number) => `<rule ${number}>${filler}`)
      .join('\n\n'),
    tools: [
      { ...mock('look', 'Looks a fact up.'), cases },
      mock('pay', 'Pays.'),
      ...upTo(tools - 2).map((number) => mock(`tool_${number}`, `<tool ${number}>`)),
    ],
    limits: { maxSteps: lookups + 3 },
    stall: { enabled: false },
  }
}

/** Looks `lookups` facts up, one a step. Then `decide` gets the text of the request's body, and gives the reply. */
export function lookingUp(lookups, decide) {
  return ({ messages }, body) => {
    const step = messages.filter(({ role }) => role === 'assistant').length + 1

    if (step <= lookups) return calls(['look', { number: step }])
    return step === lookups + 1 ? decide(Buffer.concat(body).toString()) : 'Done.'
  }
}

export function everyThird() {
  let asked = 0
  return () => asked++ % 3 === 0
}

export const paying = (isWrong) => calls(['pay', { amount: isWrong ? 'wrong' : 'right' }])

/**
 * Searches a log for its decisive step, once. Gives the investigation, and `trialsFor`, whose trials each
 * begin from the results of that search.
 */
export async function searched(log, assert, model, changes = {}) {
  const experiment = {
    ...investigationOf({ info: { id: 'session' }, log }, {}, assert),
    ...changes,
  }
  const search = new Trials(experiment, runOptions(model))
  const cause = await findCause(experiment, search)

  const trialsFor = (ownModel, more = {}) => {
    const store = memoryStore()
    for (const [key, result] of search.store.results) store.results.set(key, result)
    return new Trials(experiment, runOptions(ownModel, { store, ...more }))
  }
  return { experiment, cause, trialsFor }
}

/** A run that looks things up and then pays the wrong amount, which every third of its reruns does. */
export async function wrongPayment(size = {}) {
  const { lookups = 4 } = size
  const isWrong = everyThird()
  const log = await record(
    taggedAgent(size),
    lookingUp(lookups, () => paying(true)),
  )

  return {
    log,
    ...(await searched(
      log,
      [NO_WRONG_PAYMENT],
      lookingUp(lookups, () => paying(isWrong())),
    )),
  }
}

/** The tags in the parts that Why has marked. A part with none goes by its label. */
export function markedTags({ found }) {
  const tagOf = ({ part }) => /<\w+ \d+>/.exec(part.text)?.[0] ?? part.label
  return found.flatMap(({ members }) => members.map(tagOf)).sort()
}

/**
 * Asks Why again and again through the real loop, each time with other parts planted. The wrong payment comes at
 * `rates[0]` while the request has all of them, or with `needs: 'some'` any of them, and otherwise at `rates[1]`.
 */
export async function simulateWhy({ size = {}, planted, needs = 'every', rates, searches }) {
  const { paragraphs = 6, tools = 3, lookups = 4 } = size
  const { experiment, trialsFor } = await wrongPayment(size)
  const random = seededRandom(4747)
  const tags = Object.entries({ rule: paragraphs, tool: tools - 2, fact: lookups }).flatMap(
    ([kind, amount]) => upTo(amount).map((number) => `<${kind} ${number}>`),
  )
  const figures = { right: 0, wrong: 0, requests: [] }

  for (const _ of upTo(searches)) {
    const left = [...tags]
    const own = upTo(planted).flatMap(() => left.splice(Math.floor(random() * left.length), 1))
    const model = lookingUp(lookups, (body) =>
      paying(random() < rates[own[needs]((tag) => body.includes(tag)) ? 0 : 1]),
    )
    const reasons = await findReasons(experiment, trialsFor(model))
    const marked = markedTags(reasons)

    if (own.every((tag) => marked.includes(tag))) figures.right++
    if (marked.some((tag) => !own.includes(tag))) figures.wrong++
    figures.requests.push(reasons.trials)
  }
  return { ...figures, requests: figures.requests.sort((a, b) => a - b)[searches >> 1] }
}
