import { replyEvent, withUniqueIds } from '../agent/actions/send'
import { openRequest, type State } from '../agent/state'
import { sameJson } from '../lib/json'
import type { Draft } from '../log/events'
import { type Content, callsOf, isEmpty, type Message } from '../log/message'
import type { PlanNode } from '../plugins/plan/dag'
import { revisePlan } from '../plugins/plan/edit'
import { simulateCall } from '../plugins/simulate'

/** What a user can change at a stop, beside the agent itself. */
export type Edit =
  | {
      readonly kind: 'message'
      readonly id: number
      readonly content: Content
      readonly isError?: boolean
    }
  | { readonly kind: 'entering'; readonly index: number; readonly content: Content }
  | { readonly kind: 'delete'; readonly id: number }
  | { readonly kind: 'reply'; readonly content: Content }
  | { readonly kind: 'arguments'; readonly callId: string; readonly text: string }
  | {
      readonly kind: 'result'
      readonly callId: string
      readonly content: Content
      readonly isError: boolean
    }
  | { readonly kind: 'skip'; readonly callId: string }
  | { readonly kind: 'simulate'; readonly callId: string }
  | { readonly kind: 'plan'; readonly dag: PlanNode[] }

/** The events for an edit at the stop where `state` stands. Throws if the edit cannot be made there. */
export function editEvents(state: State, edit: Edit): Draft[] {
  return edit.kind === 'plan' ? revisePlan(state, edit.dag) : [editEvent(state, edit)]
}

/** Any edit but the plan's is one event. */
export function editEvent(state: State, edit: Exclude<Edit, { kind: 'plan' }>): Draft {
  switch (edit.kind) {
    case 'message':
      return replace(edit.id, edit.id, [{ id: edit.id, message: reworded(state, unsigned(edit)) }])
    case 'entering':
      return rewordEntering(state, edit)
    case 'delete':
      return replace(edit.id, lastOfGroup(state, edit.id), [])
    case 'reply':
      return answerForModel(state, edit.content)
    default:
      return editCall(state, edit)
  }
}

/** The calls of a message can change only until the first of them is announced. */
function canEditCalls({ turn }: State, id: number): boolean {
  return turn?.step?.replyId === id && turn.step.calls.every(({ phase }) => phase === 'new')
}

function replace(first: number, last: number, messages: { id: number; message: Message }[]): Draft {
  return { type: 'surface/replace', data: { first, last, messages, reason: 'edit' } }
}

function indexOf({ surface }: State, id: number): number {
  const index = surface.items.findIndex((item) => item.id === id)
  if (index < 0)
    throw new Error('The model no longer sees this message. Edit it at an earlier stop.')
  return index
}

/** Marks signatures as edited and keeps them: some providers refuse one in a changed message, and others need it. */
function unsigned<T extends { readonly content: Content }>(edit: T): T {
  const content = edit.content.map((block) =>
    block.opaque ? { ...block, opaque: { ...block.opaque, edited: true } } : block,
  )
  return { ...edit, content }
}

function reworded(state: State, edit: Extract<Edit, { kind: 'message' }>): Message {
  const old = state.surface.items[indexOf(state, edit.id)]?.message
  if (old?.role !== 'assistant' && callsOf(edit.content).length > 0) {
    throw new Error('Only a reply can hold calls.')
  }
  if (old?.role === 'tool')
    return { ...old, content: edit.content, isError: edit.isError ?? old.isError }
  if (!old || isEmpty(edit.content))
    throw new Error('A message cannot be empty. Delete it instead.')

  if (hasSameCalls(old.content, edit.content)) return { ...old, content: edit.content }
  if (!canEditCalls(state, edit.id))
    throw new Error('These calls have begun. To change them, choose Rerun from here.')

  const taken = new Set(state.callIds)
  for (const { id } of callsOf(old.content)) taken.delete(id)
  return { ...old, content: withUniqueIds(edit.content, taken) }
}

function hasSameCalls(a: Content, b: Content): boolean {
  const asked = (content: Content): string[][] =>
    callsOf(content).map((call) => [call.id, call.name, call.arguments])
  return sameJson(asked(a), asked(b))
}

function rewordEntering(
  { turn }: State,
  { index, content }: Extract<Edit, { kind: 'entering' }>,
): Draft {
  if (!turn?.entering[index]) throw new Error('That message is not waiting for the next step.')
  if (isEmpty(content)) throw new Error('A message cannot be empty.')
  return { type: 'step/edit', data: { index, content } }
}

/** A deleted reply takes the results of its calls with it. */
function lastOfGroup(state: State, id: number): number {
  const [first, ...rest] = state.surface.items.slice(indexOf(state, id))
  const { step } = state.turn ?? {}
  if (
    step?.replyId === id &&
    !canEditCalls(state, id) &&
    step.calls.some((c) => c.phase !== 'answered')
  ) {
    throw new Error('This reply has calls in progress. Skip them, or delete it at an earlier stop.')
  }
  if (first?.message.role !== 'assistant') return id

  const end = rest.findIndex(({ message }) => message.role !== 'tool')
  return (end < 0 ? rest : rest.slice(0, end)).at(-1)?.id ?? id
}

function answerForModel(state: State, written: Content): Draft {
  const request = openRequest(state)
  if (!request) throw new Error('No request is waiting for a reply at this stop.')
  if (isEmpty(written)) throw new Error('Write a reply or add a call.')

  const content = withUniqueIds(written, state.callIds)
  return replyEvent(request, { message: { content }, finish: 'stop', sourceEventSeqs: [] })
}

function editCall({ turn }: State, edit: Extract<Edit, { callId: string }>): Draft {
  const { callId } = edit
  const call = turn?.step?.calls.find(({ id }) => id === callId)
  if (call?.phase !== 'announced' && call?.phase !== 'decided')
    throw new Error('This call is not waiting to run.')

  if (edit.kind === 'simulate') {
    if (call.decision?.kind !== 'wait') throw new Error('This call is not waiting for a result.')
    return simulateCall(call)
  }

  if (edit.kind === 'arguments')
    return { type: 'tool/edit', data: { callId, arguments: edit.text } }

  const decision =
    edit.kind === 'skip'
      ? ({ kind: 'deny', reason: 'The user skipped this call.' } as const)
      : ({ kind: 'answer', content: edit.content, isError: edit.isError } as const)
  return { type: 'tool/decision', data: { callId, decision } }
}
