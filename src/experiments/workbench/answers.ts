import { tagsOf } from '../../formats/case'
import type { Result, Status } from '../../formats/result'
import { head } from '../../lib/shorten'
import { assemble } from '../../log/chunks'
import { textOf } from '../../log/message'
import type { Grid } from '../grid'
import { isOutdated, isParked } from '../mocks'
import { briefReason } from '../results/brief-reason'
import type { Score } from '../results/report'
import type { ActiveRun, RunQueue } from '../running/run-queue'

/** A score as a cell shows it. With `version`, the column has no answer of its own yet, and this is that version's. */
export interface ShownScore {
  readonly score: Score
  readonly version?: number
}

/** What a run that is under way has said and called so far. */
interface RunSoFar {
  readonly text: string
  readonly calls: readonly string[]
}

/** What one cell of the Answers grid shows: a column's runs of a case, and one of them in full. */
export interface Answer {
  readonly passes: number
  /** Those that were checked. */
  readonly runs: number
  readonly status: Status
  readonly isWorse: boolean
  /** The repeats that have a run to show, and the one that is shown. */
  readonly repeats: readonly number[]
  readonly repeat: number
  readonly result?: Result
  readonly session?: string
  readonly soFar?: RunSoFar
  /** The result stands at a call that only the user can answer. */
  readonly isParked: boolean
  /** The result used a mocked result that has changed since. */
  readonly isOutdated: boolean
  readonly isQueued: boolean
  readonly earlierVersion?: number
  /** Why the case cannot be run. */
  readonly refusal?: string
}

export function cellName(row: number, column: string): string {
  return `${row} ${column}`
}

interface Asked {
  readonly queue: RunQueue | undefined
  /** The repeat that the user has paged to. */
  readonly picked: number | undefined
  /** The repeat that the user has just added, for a fresh sample. */
  readonly sampled: number | undefined
  readonly baseline: ShownScore | undefined
  readonly maxChars: number
}

/** `own` is the score of the column as it is now. Unless the user has paged, a run that needs them comes first, and then a fresh sample. */
export function answerOf(own: Score, shown: ShownScore, asked: Asked): Answer {
  const { queue, picked, sampled, baseline, maxChars } = asked
  const { keys, refusal, isBlank, sharedMocks } = own.pairing
  const active = keys.map((key) => queue?.activeRun(key))
  const { score, version } = active.some(Boolean) ? { score: own, version: undefined } : shown

  const byKey = new Map(score.results.map((result) => [result.key, result]))
  const results = score.pairing.keys.map((key, place) =>
    active[place] ? undefined : byKey.get(key),
  )
  const repeats = [...keys.keys()].filter((place) => results[place] ?? active[place])

  const repeat =
    repeats.find((place) => place === picked) ??
    repeats.find((place) => results[place]?.waitsFor) ??
    repeats.find((place) => hasFailed(results[place])) ??
    repeats.find((place) => place === sampled) ??
    repeats[0] ??
    0
  const [result, run] = [results[repeat], active[repeat]]

  return {
    ...{ repeats, repeat, passes: score.passes, runs: score.runs, status: score.status },
    result: result && {
      ...result,
      output: head(result.output, maxChars),
      reason: briefReason(result, score.pairing),
    },
    soFar: run && soFarIn(run, maxChars),
    isWorse: baseline !== undefined && isWorse(score, baseline.score),
    isParked: result !== undefined && version === undefined && isParked(result, sharedMocks),
    isOutdated: result !== undefined && isOutdated(result, sharedMocks),
    isQueued: keys.some((key) => queue?.has(key)),
    earlierVersion: version,
    refusal: isBlank ? undefined : refusal,
  }
}

function soFarIn({ growth }: ActiveRun, maxChars: number): RunSoFar {
  if (!growth) return { text: '', calls: [] }

  const { log, from } = growth
  const events = log.eventsIn(from, Infinity)
  const request = events.findLast((event) => event.type === 'request/start')
  const chunks = request?.data.purpose === 'main' ? log.runs(request.seq) : []

  return {
    text: head(textOf(assemble(chunks)), maxChars),
    calls: events.flatMap(({ type, data }) => (type === 'tool/call' ? data.name : [])),
  }
}

export function hasFailed(result: Result | undefined): boolean {
  return result?.status === 'fail' || result?.status === 'error'
}

function isWorse(score: Score, baseline: Score): boolean {
  return score.passes / score.runs < baseline.passes / baseline.runs
}

/** With assertions, columns differ by how often they pass. With none, by what they said and called. */
function differs(scores: readonly Score[]): boolean {
  const checked = scores.filter(({ runs }) => runs > 0)
  const signs =
    checked.length > 0
      ? checked.map(({ passes, runs }) => passes / runs)
      : scores
          .flatMap(({ results }) => results.slice(0, 1))
          .map(({ output, calls }) => JSON.stringify([output.trim(), calls]))

  return new Set<unknown>(signs).size > 1
}

type Test = (scores: readonly Score[]) => boolean

const TESTS = {
  differ: differs,
  failing: (scores) =>
    scores.some(
      ({ results, pairing }) => results.some(hasFailed) || (pairing.refusal && !pairing.isBlank),
    ),
  worse: ([baseline, ...others]) => others.some((score) => baseline && isWorse(score, baseline)),
} satisfies Record<string, Test>

export type Filter = 'all' | keyof typeof TESTS | `tag:${string}`

/** The rows that a filter leaves. It goes by what the cells show, so a failing case stays while the prompt is being fixed. */
export function rowsLeftBy(
  filter: Filter,
  { rows, experiment: { cases } }: Grid,
  columns: readonly (readonly ShownScore[])[],
): number[] {
  const isLeft = (row: number): boolean => {
    if (filter === 'all') return true
    if (filter === 'differ' || filter === 'failing' || filter === 'worse')
      return TESTS[filter](columns.flatMap((column) => column[row]?.score ?? []))

    const written = typeof cases === 'string' ? undefined : cases[row]
    return tagsOf(written ?? {}).some((tag) => filter === `tag:${tag}`)
  }
  return [...rows.keys()].filter(isLeft)
}
