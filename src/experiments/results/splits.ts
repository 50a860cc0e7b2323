import type { Assertion } from '../../formats/assertion'
import { assertionsOf, type Case, tagsOf } from '../../formats/case'
import type { Experiment } from '../../formats/experiment-file'
import { canonicalJson } from '../../lib/json'
import { memoize } from '../../lib/memoize'
import { describeAssertion } from '../workbench/assertion-wording'
import { type Score, type Summary, whyUngraded } from './report'
import type { Tally } from './statistics'

/** How some of the runs went in each column. */
export interface Split {
  readonly label: string
  readonly tallies: readonly Tally[]
}

export interface Splits {
  /** The experiment's own in their order, and then those of its cases, the most often failed first. */
  readonly byAssertion: readonly Split[]
  readonly byTag: readonly Split[]
  /** The scored runs that are in no assertion's tally, since they have no verdict for each. */
  readonly unsplit: number
}

interface Named {
  /** Cases that write the same assertion share its row. */
  readonly key: string
  readonly label: string
}

const named = memoize(
  (assertion: Assertion): Named => ({
    key: canonicalJson(assertion) ?? '',
    label: describeAssertion(assertion),
  }),
)
const namedInCase = memoize((written: Case): Named[] => assertionsOf(written).map(named))

/** Adds up tallies by a key and a column. */
class SplitTable {
  readonly #rows = new Map<string, { label: string; tallies: Tally[] }>()

  constructor(private readonly columns: number) {}

  add({ key, label }: Named, place: number, { passes, runs }: Tally): void {
    const none = { passes: 0, runs: 0 }
    const row = this.#rows.get(key) ?? { label, tallies: Array(this.columns).fill(none) }
    const old = row.tallies[place] ?? none

    row.tallies[place] = { passes: old.passes + passes, runs: old.runs + runs }
    this.#rows.set(key, row)
  }

  get splits(): Split[] {
    return [...this.#rows.values()].filter(({ tallies }) => tallies.some(({ runs }) => runs > 0))
  }
}

function failuresIn({ tallies }: Split): number {
  return tallies.reduce((sum, { passes, runs }) => sum + runs - passes, 0)
}

/** How the assertion at `place` went. The user overrules a whole run, so that changes nothing here. */
function tallyOfCheck({ pairing, results }: Score, place: number): Tally {
  const checked = results
    .filter((result) => !whyUngraded(result, pairing))
    .flatMap(({ checks }) => checks?.[place] ?? [])
    .filter(({ isError, isOpen }) => !isError && !isOpen)

  return { passes: checked.filter(({ holds }) => holds).length, runs: checked.length }
}

export function splitsOf({ assert, cases }: Experiment, summaries: readonly Summary[]): Splits {
  const shared = new SplitTable(summaries.length)
  const own = new SplitTable(summaries.length)
  const tags = new SplitTable(summaries.length)
  let unsplit = 0

  for (const [place, { scores }] of summaries.entries()) {
    for (const score of scores) {
      const written = (typeof cases === 'string' ? undefined : cases[score.pairing.row]) ?? {}

      for (const tag of tagsOf(written)) tags.add({ key: tag, label: tag }, place, score)
      if (score.pairing.checks.length === 0) continue

      for (const [nth, assertion] of [...assert.map(named), ...namedInCase(written)].entries())
        (nth < assert.length ? shared : own).add(assertion, place, tallyOfCheck(score, nth))

      unsplit += score.results.filter(
        ({ status, checks }) => !checks && (status === 'pass' || status === 'fail'),
      ).length
    }
  }

  return {
    byAssertion: [...shared.splits, ...own.splits.sort((a, b) => failuresIn(b) - failuresIn(a))],
    byTag: tags.splits.sort((a, b) => a.label.localeCompare(b.label, 'en')),
    unsplit,
  }
}
