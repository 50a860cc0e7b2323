import type { Change } from '../../../debugger/attached'
import { groupBy } from '../../../lib/group-by'
import { isRecord, sameJson } from '../../../lib/json'
import { type Content, callsOf, type ToolCall, textOf } from '../../../log/message'
import { asText } from '../../../tools/output'
import { changesIn } from '../../../trace/attached-changes'
import { argumentsOf, callsOfReply, isSkipped } from '../../../trace/calls'
import { describeEvent } from '../../../trace/describe'
import { nameOf } from '../../../trace/notes'
import { contentAt, lastOf, replyIn, type Span, type StepSpan } from '../../../trace/span'
import type { Trace } from '../../../trace/trace'
import type { SessionInfo } from '../../log-file'

/** Settings that say nothing of how the agent behaves, or that may hold what is not for a reader. */
const UNREPORTED =
  /^(name|description|example|history)$|^(model|sideModel)\.(quirks|price|keySlot)$|\.headers$/

interface SettingChange extends Change {
  /** The setting was changed again, so `after` may have words that the user has since taken out. */
  readonly isReplaced?: boolean
}

/** A setting around a change, and as the log ends. */
type Versions = Readonly<Record<'before' | 'after' | 'last', unknown>>

/** Something that the user did to a run. Both texts are empty where there is nothing to compare. */
export interface ReportedChange extends SettingChange {
  /** What was changed, or the first step after a change to the agent. */
  readonly span: Span | undefined
}

/** What was changed of the agent, and then each edit as it stands at the end. */
export function changesOf(trace: Trace, info: SessionInfo): ReportedChange[] {
  const edited = trace.spans.filter((span) => trace.isEdited(span))

  return [
    ...agentChanges(trace, info),
    ...edited.flatMap((span) => editsOf(span).map((edit) => ({ ...edit, span }))),
  ]
}

/** Setting an agent up is no change, unless it is done in a fork. What was undone before a request is none either. */
function agentChanges(trace: Trace, { parent }: SessionInfo): ReportedChange[] {
  const attached = trace.log.events.find(({ type }) => type === 'attach/changes')
  if (attached) return fromStep(nextStep(trace, attached.seq), changesIn([trace.log]))

  const firstRequest = trace.spans.find(({ kind }) => kind === 'request')
  const from = Math.min(parent?.length || Infinity, firstRequest?.seq ?? Infinity)
  const settings = [...trace.userActions].flatMap(([{ seq }, action]) =>
    action === 'setting' && seq >= from ? seq : [],
  )

  return [...groupBy(settings, (seq) => nextStep(trace, seq))].flatMap(([step, seqs]) => {
    const before = trace.past.stateAt(Math.min(...seqs)).config
    const after = trace.past.stateAt(Math.max(...seqs) + 1).config
    const changes = Object.keys(after).flatMap((key) =>
      differences(key, { before: before[key], after: after[key], last: trace.head.config[key] }),
    )

    return fromStep(step, changes)
  })
}

/** The first step whose reply came after `seq`. */
function nextStep(trace: Trace, seq: number): StepSpan | undefined {
  const last = trace.lastBefore(seq, 'step')
  const isUnanswered = last?.request && (replyIn(last.request, Infinity)?.seq ?? 0) > seq

  return isUnanswered ? last : trace.steps[last?.step ?? 0]
}

function fromStep(span: StepSpan | undefined, changes: readonly SettingChange[]): ReportedChange[] {
  const when = span ? `From step ${span.step}` : 'After the last step'
  return changes.map((change) => ({ ...change, subject: `${when} · ${change.subject}`, span }))
}

/** Each setting that differs, by its path in the agent file. Tools and hooks go by their names. */
function differences(path: string, { before, after, last }: Versions): SettingChange[] {
  if (UNREPORTED.test(path) || sameJson(before, after)) return []

  const subject = path === 'system' ? 'System prompt' : path
  const [old, fresh, latest] = [before, after, last].map(partsOf)

  if (old && fresh) {
    const keys = new Set([...old.keys(), ...fresh.keys()])
    return [...keys].flatMap((key) =>
      differences(`${path}.${key}`, {
        before: old.get(key),
        after: fresh.get(key),
        last: latest?.get(key),
      }),
    )
  }
  if (old ?? fresh) return [plain(`${subject} was ${fresh ? 'added' : 'removed'}`)]

  const isReplaced = !sameJson(after, last)
  return [{ subject, before: asText(before ?? ''), after: asText(after ?? ''), isReplaced }]
}

function partsOf(setting: unknown): Map<string, unknown> | undefined {
  if (isRecord(setting)) return new Map(Object.entries(setting))
  if (!Array.isArray(setting) || !setting.every(isRecord)) return undefined

  return new Map(setting.map((entry, place) => [String(entry.name ?? place + 1), entry]))
}

function editsOf(span: Span): Change[] {
  const name = nameOf(span)
  const { content = [], original, deleted } = contentAt(span, Infinity) ?? {}

  if (span.kind === 'mark') {
    const isOwnEdit = span.start.type === 'file/write' || span.start.type === 'plan/revise'
    return isOwnEdit ? [plain(describeEvent(span.start))] : []
  }
  if (deleted) return [plain(`${name} was deleted`)]

  // A reply still holds a call's first arguments after the user has edited them.
  const calls = span.kind === 'request' ? callsOfReply(span).map(({ call }) => call) : []
  const words = wordsOf(content, calls)
  const reworded = (subject: string): Change[] =>
    original ? [{ subject, before: wordsOf(original), after: words }] : []
  const byHand = (subject: string): Change[] => [
    { subject: `${subject} was written by hand`, before: '', after: words },
  ]

  if (span.kind === 'request' && span.start.input) return byHand(name)
  if (span.kind !== 'call') return reworded(name)

  const [before, after] = [span.start.data.arguments, argumentsOf(span, Infinity)]
  const decided = lastOf(span, 'tool/decision', Infinity)
  const isAnswered =
    decided?.input && decided.data.decision.kind === 'answer' && !decided.data.decision.simulated

  return [
    ...(before === after ? [] : [{ subject: `${name}, its arguments`, before, after }]),
    ...(isSkipped(span, Infinity) ? [plain(`${name} was skipped`)] : []),
    ...(isAnswered ? byHand : reworded)(`${name}, its result`),
  ]
}

function plain(subject: string): Change {
  return { subject, before: '', after: '' }
}

function wordsOf(content: Content, calls: readonly ToolCall[] = callsOf(content)): string {
  const asked = calls.map((call) => `${call.name} ${call.arguments}`)
  return [textOf(content), ...asked].filter(Boolean).join('\n')
}
