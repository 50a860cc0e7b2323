import { signatureOf } from '../../../agent/tool'
import { groupBy } from '../../../lib/group-by'
import { sameJson } from '../../../lib/json'
import { count } from '../../../lib/numbers'
import { argumentsOf } from '../../calls'
import { fileChanges } from '../../file-edits/changes'
import type { CallSpan } from '../../span'
import type { CallOutcome } from '../calls'
import { type Evidence, type Finding, mostBy, nameCall, placeOf, quote, SEVERITY } from './finding'

const MIN_TIMES = 3
/** To fetch this much again is waste, whatever happened in between. */
const LONG_RESULT_CHARS = 1000

/** Calls with the same arguments that got the same result. */
export type Repeat = readonly [CallOutcome, ...CallOutcome[]]

const signatures = new WeakMap<CallSpan, { readonly text: string; readonly signature: string }>()

function signatureAt({ name, span }: CallOutcome): string {
  const text = argumentsOf(span, Infinity)
  const known = signatures.get(span)
  if (known?.text === text) return known.signature

  const signature = signatureOf({ name, arguments: text })
  signatures.set(span, { text, signature })
  return signature
}

/**
 * A call that gives a new result starts its count afresh. So does a short, successful one after a file
 * edit or a message from the user, since it is sound to check again then.
 */
export function repeatsIn({ trace, calls }: Evidence): Repeat[] {
  const outcomes = new Map(calls.map((call) => [call.span, call]))
  const editing = fileChanges(trace).byCall
  const open = new Map<string, { repeat: [CallOutcome, ...CallOutcome[]]; changes: number }>()
  const repeats: Repeat[] = []
  let changes = 0

  for (const span of trace.spans) {
    if (span.kind === 'message' && span.message.source.kind === 'user') changes++
    const call = span.kind === 'call' && outcomes.get(span)
    if (!call || call.result === undefined || call.isCalledOff) continue

    if (editing.has(call.span)) changes++
    const signature = signatureAt(call)
    const last = open.get(signature)
    const isCheck =
      !call.isError && call.result.length < LONG_RESULT_CHARS && last?.changes !== changes

    if (last && !isCheck && hasSameResult(last.repeat[0], call)) {
      if (last.repeat.push(call) === MIN_TIMES) repeats.push(last.repeat)
      last.changes = changes
    } else {
      open.set(signature, { repeat: [call], changes })
    }
  }
  return repeats
}

function hasSameResult(a: CallOutcome, b: CallOutcome): boolean {
  return a.isError === b.isError && a.result === b.result && sameJson(a.images, b.images)
}

/** One finding for a tool's repeated failures, and one for its other repeats. */
export function findRepeats(repeats: readonly Repeat[], { calls }: Evidence): Finding[] {
  const groups = groupBy(repeats, ([{ name, isError }]) => `${isError} ${name}`)

  return Array.from(groups.values(), (group): Finding => {
    const longest = mostBy(group, ({ length }) => length)
    const [first] = longest
    const all = group.flat().sort((a, b) => a.span.seq - b.span.seq)
    const share = (all.length - group.length) / calls.length

    return {
      kind: 'repeat',
      isFailure: first.isError,
      subject: nameCall(first),
      text: describe(longest, group),
      places: all.map(({ span }) => placeOf(span)),
      lead: placeOf(first.span),
      weight: first.isError ? SEVERITY.failedAgain + share : share,
    }
  })
}

function describe(longest: Repeat, group: readonly Repeat[]): string {
  const [{ name, isError, result = '' }] = longest
  const own = isError
    ? `failed the same way ${longest.length} times: ${quote(result)}.`
    : `gave the same result ${longest.length} times.`
  if (group.length === 1) return own

  const again = group.flat().length - group.length
  const others = count(group.length - 1, `other ${name} call`)
  return `${own} With ${others} like it, that makes ${count(again, 'repeat')}.`
}
