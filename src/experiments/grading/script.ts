import * as z from 'zod'
import { type factsOfRun, IS_ABSENT } from '../../debugger/condition'
import type { Facts } from '../../debugger/facts'
import type { Sandbox } from '../../sandbox/sandbox'
import type { Finding } from './trajectory'

/** Few enough to fit in the sandbox's memory and time. */
const A_JOB = 200
/** How many of a line's semicolons are tried as the end of its last declaration. */
const SEMICOLONS = 20

/** The facts that describe one stop, rather than the run so far. */
const OF_A_STOP = ['stop', 'node', 'tool', 'args', 'result', 'isError', 'error', 'promptTokens']
const NAMES_A_STOP = new RegExp(`\\b(${OF_A_STOP.join('|')})\\b`)

/** The facts are in a scope around the code, so that its own variables can have the same names. */
const COMPILE = `(bodies) => {
  let failure
  for (const body of bodies) {
    try { return new Function('scope', 'with (scope) return function () {\\n' + body + '\\n}') }
    catch (thrown) { failure = thrown }
  }
  throw failure
}`

const FIND_FAULTS = `(scripts) => scripts.map((bodies) => {
  try { (${COMPILE})(bodies) } catch (thrown) { return String(thrown) }
})`

const EVALUATE = `({ bodies, given, facts, ofAStop }) => {
  const script = (${COMPILE})(bodies)

  return Promise.all(facts.map(async (some) => {
    const unassigned = new Set(ofAStop)
    let readsStop = false
    const scope = new Proxy({ ...some, ...given }, {
      get: (all, name) => { readsStop ||= unassigned.has(name); return all[name] },
      set: (all, name, value) => { unassigned.delete(name); all[name] = value; return true },
    })

    try {
      const value = await script(scope)()
      const isNumber = typeof value === 'number'
      const isResult = typeof value?.pass === 'boolean'
      return {
        readsStop,
        kind: isResult ? 'result' : value === null ? 'null' : typeof value,
        isTrue: isResult ? value.pass : Boolean(value),
        text: String(isNumber ? value : isResult ? value.reason ?? '' : ''),
      }
    } catch (thrown) {
      if (thrown instanceof ReferenceError || thrown instanceof InternalError) throw thrown
      return { readsStop, kind: ${IS_ABSENT} ? 'absent' : 'thrown', isTrue: false, text: String(thrown) }
    }
  }))
}`

/** What the code gave for one set of facts. `text` is its score, its reason, or what it threw. */
const evaluationSchema = z.object({
  readsStop: z.boolean(),
  kind: z.string(),
  isTrue: z.boolean(),
  text: z.string(),
})

type Evaluation = z.infer<typeof evaluationSchema>

interface Script {
  readonly code: string
  readonly threshold: number | undefined
  /** The variables that the code has besides the facts. */
  readonly given: Record<string, unknown>
  readonly facts: ReturnType<typeof factsOfRun>
}

/** The ways to read code as a function's body. The first that compiles is meant. */
function bodiesOf(code: string): string[] {
  const text = code.trim().replace(/;+$/, '')
  const isOneLine = !text.includes('\n')
  const ends = isOneLine ? Array.from(text.matchAll(/;/g), ({ index }) => index + 1) : []
  const returningFrom = (at: number): string => `${text.slice(0, at)} return (${text.slice(at)}\n)`

  return [
    returningFrom(0),
    ...(isOneLine ? [`return ${text}`] : []),
    ...ends.slice(-SEMICOLONS).reverse().map(returningFrom),
    ...(/\breturn\b/.test(text) ? [text] : []),
  ]
}

function inJobs<T>(items: readonly T[]): T[][] {
  const length = Math.ceil(items.length / A_JOB)
  return Array.from({ length }, (_, job) => items.slice(job * A_JOB, (job + 1) * A_JOB))
}

/** Why each script does not compile, if it does not. Runs none of the code. */
export async function faultsIn(
  sandbox: Sandbox,
  codes: readonly string[],
): Promise<(string | undefined)[]> {
  const { value } = await sandbox.run({ main: FIND_FAULTS, input: codes.map(bodiesOf) })
  const faults = z.array(z.string().nullable()).parse(value)

  return faults.map((fault) =>
    fault ? `${fault}. Write an expression, or lines that end in a return.` : undefined,
  )
}

/** A complaint for each script that does not compile, by its code. */
export async function faultyScripts(
  sandbox: Sandbox,
  codes: readonly string[],
): Promise<Map<string, string>> {
  const complaints = new Map<string, string>()

  for (const some of inJobs(codes)) {
    const faults = await faultsIn(sandbox, some)

    for (const [place, code] of some.entries()) {
      const named = `javascript ${JSON.stringify(code.slice(0, 200))}`
      if (faults[place]) complaints.set(code, `${named} cannot be run. ${faults[place]}`)
    }
  }
  return complaints
}

/** Code that reads a fact of a stop must hold at some stop. Any other must hold at the end. */
export async function runScript(sandbox: Sandbox, script: Script): Promise<Finding> {
  const { code, threshold, given, facts } = script
  const bodies = bodiesOf(code)

  const evaluate = async (all: readonly Facts[]): Promise<Evaluation[]> => {
    const evaluations: Evaluation[] = []
    for (const some of inJobs(all)) {
      const input = { bodies, given, facts: some, ofAStop: OF_A_STOP }
      const { value } = await sandbox.run({ main: EVALUATE, input })
      evaluations.push(...z.array(evaluationSchema).parse(value))
    }
    return evaluations
  }

  const atStops = await evaluate(
    NAMES_A_STOP.test(code) ? facts.stops.map((stop) => stop.facts) : [],
  )
  if (atStops.some(({ readsStop }) => readsStop)) return atSomeStop(atStops, threshold)

  const [atEnd] = await evaluate(facts.end)
  return atEnd ? findingOf(atEnd, threshold) : [undefined, 'the run has no end']
}

function findingOf({ kind, isTrue, text }: Evaluation, threshold: number | undefined): Finding {
  const score = Number(text)

  switch (kind) {
    case 'boolean':
    case 'result':
      return [isTrue, text && `it says: ${text}`]
    case 'number':
      return [threshold === undefined ? score > 0 : score >= threshold, `it scored ${text}`]
    case 'absent':
    case 'thrown':
      return [undefined, `it threw ${text}`]
    default:
      return [
        undefined,
        `it gave a value of type ${kind}, and not true, false, a score or { pass }`,
      ]
  }
}

/** As at a breakpoint, a text or an object counts as true, and what a stop lacks as false. */
function atSomeStop(evaluations: readonly Evaluation[], threshold: number | undefined): Finding {
  const findings = evaluations.map((evaluation): Finding => {
    const isPlain = ['absent', 'string', 'object', 'null', 'undefined'].includes(evaluation.kind)
    return isPlain ? [evaluation.isTrue, ''] : findingOf(evaluation, threshold)
  })

  const held = findings.some(([holds]) => holds)
  const undecided = findings.find(([holds]) => holds === undefined)
  return undecided ?? [held, `it held at ${held ? 'some' : 'no'} stop`]
}
