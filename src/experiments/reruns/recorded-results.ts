import { NOT_STARTED } from '../../agent/actions/run'
import type { ToolUse } from '../../agent/hooks'
import type { Plugin } from '../../agent/plugin'
import { batchOf, type State } from '../../agent/state'
import { signatureOf } from '../../agent/tool'
import { unusedCalls } from '../../debugger/recording'
import { parseArguments } from '../../lib/json'
import { memoize } from '../../lib/memoize'
import type { Decision, ToolOutput } from '../../log/events'
import { countBefore } from '../../log/log'
import { textOf } from '../../log/message'
import { entryNamed, isMocked } from '../../tools'
import { needsApproval, permissionTextOf, type ToolEntry, toolKindOf } from '../../tools/entries'
import { argumentsUsed } from '../../trace/calls'
import { type CallSpan, contentAt, lastOf } from '../../trace/span'
import type { Trace } from '../../trace/trace'
import type { Recording } from './recording'

/** What came of one recorded call. One that was cut short as it ran has neither an output nor a decision. */
interface Answer {
  readonly seq: number
  /** What the tool gave, or the user for a tool that waits. */
  readonly output?: ToolOutput
  /** The user refused the call, or gave a result in the tool's place. */
  readonly decision?: Decision
  /** The user changed the result before the model saw it. */
  readonly edited?: Pick<ToolOutput, 'content' | 'isError'>
}

const DENIED: Decision = { kind: 'deny', reason: 'The user denied this call.' }

/** By signature, in order. Those that a fork took along from its parent come last. */
const answersOf = memoize(({ trace }: Recording) => {
  const answers = new Map<string, Answer[]>()
  const add = (signature: string, answer: Answer): void => {
    const list = answers.get(signature) ?? []
    list.push(answer)
    answers.set(signature, list)
  }

  for (const span of trace.spans) {
    const answer = span.kind === 'call' && answerIn(span, trace)
    if (answer) add(signatureOfSpan(span), answer)
  }
  for (const { signature, output } of unusedCalls(trace.head))
    add(signature, { seq: Infinity, output })

  return answers
})

function signatureOfSpan(span: CallSpan): string {
  const held = span.events.findLast(
    (event) => event.type === 'tool/decision' && 'arguments' in event.data.decision,
  )
  const text = argumentsUsed(span, held ? held.seq + 1 : Infinity)
  return signatureOf({ name: span.start.data.name, arguments: text })
}

function answerIn(span: CallSpan, trace: Trace): Answer | undefined {
  const nextRequest = trace.steps[span.step ?? 0]?.request?.seq ?? Infinity
  const { original, content = [], isError = false } = contentAt(span, nextRequest) ?? {}
  const base = { seq: span.seq, edited: original && { content, isError } }
  const decided = lastOf(span, 'tool/decision', Infinity)
  const ran = lastOf(span, 'tool/output', Infinity)

  if (ran) {
    // A failure of the server is part of the recording, and no accident of the rerun.
    const { callId, outage, ...output } = ran.data
    return { ...base, output }
  }
  if (textOf(original ?? content) === NOT_STARTED) return undefined
  if (lastOf(span, 'approval/answer', Infinity)?.data.approved === false)
    return { ...base, decision: DENIED }
  if (!decided) return undefined

  const { decision } = decided.data
  if (trace.isEdit(decided)) return { ...base, decision }
  if (lastOf(span, 'tool/start', Infinity)) return { seq: span.seq }

  const hasWaited = span.events.some(
    ({ type, data }) => type === 'tool/decision' && data.decision.kind === 'wait',
  )
  if (decision.kind !== 'answer' || !hasWaited) return undefined

  const { kind, ...output } = decision
  return { ...base, output }
}

interface Options {
  readonly recording: Recording
  /** How many of the recording's events the rerun keeps. */
  readonly kept: number
  /** The rerun's own calls so far, if it is taken up again. */
  readonly made: readonly CallSpan[]
}

export interface RecordedResults {
  /** It must wrap all other plugins, so that it sees the arguments that hooks give and no hook can overrule it. */
  readonly plugin: Plugin
  /** For a call that the plugin has left waiting. */
  outputFor(callId: string): ToolOutput | undefined
}

/** Answers a rerun's calls from the recording, and has those ask that could change the world. */
export function recordedResults({ recording, kept, made }: Options): RecordedResults {
  const answers = answersOf(recording)
  const uses = new Map<string, number>()
  const chosen = new Map<string, Answer | undefined>()

  /** A call that is made more often than it was recorded gets its last answer again. */
  const take = (signature: string): Answer | undefined => {
    const list = answers.get(signature) ?? []
    const used = uses.get(signature) ?? 0

    uses.set(signature, used + 1)
    const found = list.slice(countBefore(list, kept) + used).find(isWhole) ?? list.findLast(isWhole)

    // What the user did by hand to a kept call was done to that call alone.
    return found && found.seq < kept ? { seq: found.seq, output: found.output } : found
  }
  for (const span of made) chosen.set(span.start.data.callId, take(signatureOfSpan(span)))

  const plugin: Plugin = {
    name: 'rerun',
    hooks: {
      async 'tools/pre-execute'(use, next, { state }) {
        const decision = await next()
        if (!('arguments' in decision)) return decision

        const call = { ...use, arguments: decision.arguments }
        const answer = take(signatureOf(call))
        chosen.set(use.callId, answer)

        if (answer?.decision) return answer.decision
        if (answer?.output) {
          // Another call may park the batch. If the debugger went on from there, an allowed one would run.
          const mayBeLeft =
            batchOf(state).length > 1 &&
            changesWorld(call, state) &&
            !runsItself(call, state, recording)
          return { ...decision, kind: mayBeLeft ? 'wait' : 'allow' }
        }

        const mustAsk = decision.kind === 'allow' && changesWorld(call, state)
        return mustAsk ? { ...decision, kind: 'ask' } : decision
      },

      'tools/execute'(use, next, { state, note }) {
        const output = chosen.get(use.callId)?.output
        if (!output || runsItself(use, state, recording)) return next()

        note({ type: 'replay/reuse', data: { signature: signatureOf(use) } })
        return output
      },

      async 'tools/post-execute'({ callId }, next) {
        const shown = await next()
        return chosen.get(callId)?.edited ?? shown
      },
    },
  }
  return { plugin, outputFor: (callId) => chosen.get(callId)?.output }
}

function isWhole({ output, decision }: Answer): boolean {
  return output !== undefined || decision !== undefined
}

function changesWorld({ name, arguments: text }: ToolUse, state: State): boolean {
  const entry = entryNamed(name, state)
  return (
    entry !== undefined && needsApproval(entry) && !isMocked(entry, parseArguments(text), state)
  )
}

/** Whether a call runs although the recording has it: it is harmless, and its result may have changed. */
function runsItself(use: ToolUse, state: State, recording: Recording): boolean {
  const entry = entryNamed(use.name, state)
  if (!entry) return use.tool?.control === true
  if (isMocked(entry, parseArguments(use.arguments), state)) return true

  const { waits, external } = toolKindOf(entry)
  if (waits || (external && needsApproval(entry))) return false

  return usesWorkspace(entry) || !permissionTextsOf(recording).has(permissionTextOf(entry) ?? '')
}

function usesWorkspace(entry: ToolEntry): boolean {
  return entry.kind === 'builtin' || (entry.kind === 'script' && entry.code.includes('workspace'))
}

/** The code and the addresses of its tools. A tool with others, or with none as a mock has, gives its own results. */
const permissionTextsOf = memoize(
  ({ tools }: Recording) => new Set(tools.flatMap((entry) => permissionTextOf(entry) ?? [])),
)
