import {
  assertionsOf,
  type Case,
  descriptionOf,
  holdsAssertions,
  tagsOf,
} from '../../../formats/case'
import type { Experiment } from '../../../formats/experiment-file'
import { type Markup, markup } from '../../../formats/export/html/markup'
import { message, reply, value } from '../../../formats/export/html/values'
import type { Result } from '../../../formats/result'
import { groupBy } from '../../../lib/group-by'
import { count, formatCost, formatDuration, formatTokens } from '../../../lib/numbers'
import { formatCalls } from '../../../trace/call-text'
import type { Pairing } from '../../grid'
import { hasFailed } from '../../workbench/answers'
import { describeAssertion } from '../../workbench/assertion-wording'
import { briefReason } from '../brief-reason'
import type { Score, Summary } from '../report'
import { describeCase, reasonOf, STATUS_WORDS } from '../wording'

interface CaseRow {
  readonly written: Case
  readonly pairing: Pairing
  /** One for each column that has the case, which in a shard not all do. */
  readonly scores: readonly Score[]
}

/** The cases that are not blank, in their order. */
export function casesIn({ cases }: Experiment, summaries: readonly Summary[]): CaseRow[] {
  const all = summaries.flatMap(({ scores }) => scores).filter(({ pairing }) => !pairing.isBlank)

  return [...groupBy(all, ({ pairing }) => pairing.row)]
    .sort(([a], [b]) => a - b)
    .flatMap(([row, scores]) => {
      const written = (typeof cases === 'string' ? undefined : cases[row]) ?? {}
      return scores[0] ? { written, pairing: scores[0].pairing, scores } : []
    })
}

function failingColumns({ scores }: CaseRow): number {
  return scores.filter(({ results }) => results.some(hasFailed)).length
}

/** Those that fail in most columns come first. */
export function* caseSections(cases: readonly CaseRow[]): Generator<Markup> {
  const failing = cases
    .filter((row) => failingColumns(row) > 0)
    .sort((a, b) => failingColumns(b) - failingColumns(a))
  const others = cases.filter((row) => failingColumns(row) === 0)

  if (failing.length > 0) yield markup`<h2>${count(failing.length, 'case')} with a failure</h2>\n`
  for (const row of failing) yield caseSection(row)

  if (others.length > 0)
    yield markup`<h2>${count(others.length, failing.length > 0 ? 'other case' : 'case')}</h2>\n`
  for (const row of others) yield caseSection(row)
}

function caseSection({ written, pairing, scores }: CaseRow): Markup {
  const title = describeCase(pairing)
  const description = descriptionOf(written)
  const tags = tagsOf(written).map((tag) => markup` <mark class="tag">${tag}</mark>`)
  const history = pairing.conversation?.history.length

  const values = Object.entries(pairing.values)
    .filter(([name, text]) => !holdsAssertions(name, text) && !title.includes(text))
    .map(([name, text]) => value(name, text))
  // The assertions of a refused case may not be readable.
  const assertions = pairing.refusal ? [] : assertionsOf(written).map(describeAssertion)
  const notes = [description, history && `After ${count(history, 'message')}`, ...assertions]

  return markup`<section id="case-${pairing.row + 1}"><h3 dir="auto">${title}${tags}</h3>${values}
<small>${notes.filter(Boolean).join(' · ')}</small>
<div class="answers">${scores.map(answerOf)}</div></section>\n`
}

function answerOf({ pairing, results, passes, runs, status }: Score): Markup {
  const shown = results.find(hasFailed) ?? results[0]
  const isPass = status === 'pass' || (status !== 'fail' && passes === runs)
  const grade =
    runs > 0 &&
    markup`<mark class="${isPass ? 'pass' : 'error'}">${isPass ? '✓' : '✕'} ${passes}/${runs}</mark>`

  const others = results
    .filter((result) => result !== shown)
    .map((result) => {
      const whose = result.overruled ? ', as marked by the user' : ''
      const name = `Run ${pairing.keys.indexOf(result.key) + 1}: ${STATUS_WORDS[result.status]}${whose}`
      return markup`<details><summary>${name}</summary>${runOf(result, pairing)}</details>`
    })

  return markup`<div><h4>${pairing.column.variant.name} ${grade}</h4>
${shown ? runOf(shown, pairing) : markup`<small>${pairing.refusal ?? 'Not run.'}</small>`}${others}</div>`
}

function runOf(result: Result, pairing: Pairing): Markup {
  const { output, turns, calls, ms, cost, tokens, simulated = 0 } = result
  const reason = reasonOf({ ...result, reason: briefReason(result, pairing) })
  const spent = cost === undefined ? `${formatTokens(tokens)} tokens` : formatCost(cost)

  // A turn's reply is cut short, but the last one is the output.
  const said = turns?.map(
    (turn, place) =>
      markup`${turn.user !== '' && markup`<div class="user"><small>${turn.isSimulated ? 'Simulated user' : 'User'}</small>${message(turn.user)}</div>`}
${reply(place === turns.length - 1 ? output || turn.reply : turn.reply)}`,
  )

  return markup`${calls.length > 0 && markup`<p><code class="calls">${formatCalls(calls)}</code>${simulated > 0 && markup` <mark>${simulated} simulated</mark>`}</p>`}
${reason && markup`<p class="text reason ${hasFailed(result) && 'error'}">${reason}</p>`}
${said?.length ? said : reply(output)}<small>${formatDuration(ms)} · ${spent}</small>`
}
