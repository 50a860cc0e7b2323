import type { LogEvent } from '../log/events'
import { type Content, callsOf, isEmpty } from '../log/message'
import { addUsage } from '../log/request'
import { appendMessage, replaceRange, type Surface } from '../log/surface'
import { usageOf, withOwnPrice } from './charge'
import { foldInbox } from './inbox'
import type { Plugin } from './plugin'
import {
  type Call,
  initialState,
  type OpenRequest,
  openRequest,
  type State,
  type Step,
  type Turn,
} from './state'

export function fold(events: Iterable<LogEvent>, plugins: readonly Plugin[]): State {
  const state = initialState()
  for (const event of events) apply(state, event, plugins)
  return state
}

/** Folds one more event into `state`, in place. It reads nothing but its arguments. */
export function apply(state: State, event: LogEvent, plugins: readonly Plugin[]): void {
  foldInbox(state.inbox, event)
  foldSession(state, event)

  const request = openRequest(state)
  if (request) foldRequest(request, event)
  if (state.turn?.step) foldStep(state.turn.step, event, state.surface)
  if (state.turn) foldTurn(state.turn, event)

  if (state.turn) foldScope(state.turn, event, plugins)
  if (event.end)
    state.lastAction = { name: event.end.action, endedWith: event.type, endSeq: event.seq }
  for (const plugin of plugins) plugin.slice?.apply(state, event)
}

/** A copy that can take more events without changing `state`. The two share what the fold never changes in place. */
export function copyState(state: State, plugins: readonly Plugin[]): State {
  const { config, header, surface, callIds, files, ...rest } = state
  const copy = {
    ...structuredClone(rest),
    config,
    header,
    surface: { ...surface, items: [...surface.items] },
    callIds: new Set(callIds),
    files: new Map(files),
  }

  for (const { slice } of plugins) slice?.copy(state, copy)
  return copy
}

function foldSession(state: State, event: LogEvent): void {
  const { type, data } = event
  addUsage(state.usage, usageOf(event))

  switch (type) {
    case 'session/config':
      state.config = { ...state.config, ...data.changes }
      for (const [path, text] of Object.entries(data.changes.files ?? {})) {
        state.files.set(path, text)
      }
      break
    case 'turn/start':
      state.turn = newTurn(++state.turns, event.seq)
      break
    case 'turn/end':
      state.turn = undefined
      break
    case 'request/header':
      state.header = { system: data.system, tools: data.tools, config: data.config }
      state.headerSeq = event.seq
      break
    case 'request/start': {
      const asked = (state.turn?.sideRequest ?? state.header)?.config
      state.lastModel = asked && withOwnPrice(asked, state.config)
      break
    }
    case 'user/message':
      appendMessage(state.surface, { role: 'user', ...data.message }, event.seq)
      break
    case 'assistant/message':
      if (isEmpty(data.message.content)) break
      appendMessage(state.surface, { role: 'assistant', ...data.message }, event.seq)
      for (const call of callsOf(data.message.content)) state.callIds.add(call.id)
      break
    case 'file/write':
      state.files.set(data.path, data.text)
      break
    case 'tool/output':
      for (const { path, text } of data.writes ?? []) state.files.set(path, text)
      break
    case 'tool/result':
      appendMessage(state.surface, { role: 'tool', ...data }, event.seq)
      break
    case 'surface/replace':
      replaceRange(state.surface, event)
      for (const call of data.messages.flatMap(({ message }) => callsOf(message.content))) {
        state.callIds.add(call.id)
      }
  }
}

function foldTurn(turn: Turn, event: LogEvent): void {
  const { type, data } = event
  addUsage(turn.usage, usageOf(event))

  switch (type) {
    case 'inbox/add':
      // Input from outside still joins a step that has not begun. Input from a hook waits for the step
      // after, so that a hook that sends input at every claim cannot keep the step from starting.
      if (event.input && data.kind !== 'followup') turn.claimed = false
      break
    case 'inbox/claim':
      turn.entering.push(...data.admitted.map((message) => ({ message, admitted: true })))
      turn.claimed = true
      turn.claims++
      break
    case 'step/owe':
      if (turn.closing) break
      turn.entering.push(...data.messages.map((message) => ({ message, admitted: false })))
      turn.nextStep = data.final ? 'final' : 'step'
      turn.claimed = false
      break
    case 'step/edit':
      turn.entering = turn.entering.map((item, index) =>
        index === data.index
          ? { ...item, message: { ...item.message, content: data.content } }
          : item,
      )
      break
    case 'step/start':
      turn.step = newStep(++turn.steps, data.final ?? false)
      turn.nextStep = 'none'
      turn.claimed = false
      turn.stopping = false
      break
    case 'user/message':
      turn.entering.shift()
      break
    case 'assistant/message':
      turn.truncated ||= data.finish === 'length'
      if (data.finish === 'paused') turn.nextStep = turn.step?.final ? 'final' : 'step'
      break
    case 'step/end':
      turn.concluded = turn.step?.concluded ?? false
      if (turn.nextStep === 'none' && needsAnotherRequest(turn.step)) turn.nextStep = 'step'
      turn.step = undefined
      break
    case 'request/open':
      turn.sideRequest = { ...data, ...newRequest(data.purpose) }
      break
    case 'request/reply':
    case 'request/withdraw':
      turn.sideRequest = undefined
      break
    case 'turn/stopping':
      turn.stopping = true
      break
    case 'turn/halt':
    case 'agent/cancel':
      turn.closing ??= type === 'turn/halt' ? data.reason : cancelReason(data.cause)
      turn.entering = turn.entering.filter(({ admitted }) => admitted)
  }
}

function foldScope(turn: Turn, event: LogEvent, plugins: readonly Plugin[]): void {
  if (event.type === 'step/start') turn.scope.steps++

  for (const { scopes } of plugins) {
    const change = scopes?.changeAt(event)
    if (change) turn.scope = { ...(change !== 'leave' && change), startSeq: event.seq, steps: 0 }
  }
}

function foldRequest(request: OpenRequest, { type, data, seq, time }: LogEvent): void {
  switch (type) {
    case 'session/config':
      request.stale = true
      break
    case 'step/edit':
    case 'surface/replace':
      // A main request reads the surface as it is sent. A side request chose its messages earlier.
      request.stale ||= request.purpose !== 'main'
      break
    case 'request/ready':
      request.phase = 'ready'
      request.stale = false
      break
    case 'request/start':
      request.phase = 'sending'
      request.startSeq = seq
      break
    case 'request/error':
      request.phase = 'failed'
      request.failures.push(data.error)
      break
    case 'request/retry':
      request.phase = 'new'
      request.notBefore = time + data.delayMs
  }
}

function foldStep(step: Step, event: LogEvent, { items }: Surface): void {
  if (event.type === 'assistant/message') {
    step.request = undefined
    step.replyId = isEmpty(event.data.message.content) ? undefined : items.at(-1)?.id
    step.calls = newCalls(event.data.message.content)
  } else if (event.type === 'surface/replace') {
    // Until its first call is announced, a reply can be edited into other calls.
    if (step.calls.some(({ phase }) => phase !== 'new')) return
    step.calls = newCalls(items.findLast(({ id }) => id === step.replyId)?.message.content ?? [])
  } else if (event.type === 'tool/output') {
    step.concluded ||= event.data.concludes ?? false
  } else if ('callId' in event.data) {
    const { callId } = event.data
    const call = step.calls.find(({ id }) => id === callId)
    if (call) foldCall(call, event)
  }
}

function foldCall(call: Call, { type, data }: LogEvent): void {
  switch (type) {
    case 'tool/call':
      call.phase = 'announced'
      break
    case 'tool/edit':
      call.arguments = data.arguments
      call.decision = undefined
      if (call.phase === 'decided') call.phase = 'announced'
      break
    case 'tool/decision':
      call.phase = 'decided'
      call.decision = data.decision
      call.manual ||= data.decision.kind === 'wait' || data.decision.kind === 'simulate'
      break
    case 'approval/answer':
      if (call.decision?.kind !== 'ask') break
      call.decision = data.approved
        ? { ...call.decision, kind: 'allow' }
        : { kind: 'deny', reason: 'The user denied this call.' }
      break
    case 'tool/start':
      call.phase = 'started'
      break
    case 'tool/result':
      call.phase = 'answered'
  }
}

function newCalls(content: Content): Call[] {
  return callsOf(content).map((call) => ({ ...call, phase: 'new' }))
}

function needsAnotherRequest(step: Step | undefined): boolean {
  return step !== undefined && step.calls.length > 0 && !step.final && !step.concluded
}

function cancelReason(cause: string): Turn['closing'] {
  return cause === 'interrupted' ? { kind: 'interrupted' } : { kind: 'aborted', message: cause }
}

function newTurn(number: number, startSeq: number): Turn {
  return {
    number,
    steps: 0,
    claims: 0,
    scope: { startSeq, steps: 0 },
    step: undefined,
    sideRequest: undefined,
    entering: [],
    nextStep: 'none',
    claimed: false,
    stopping: false,
    truncated: false,
    concluded: false,
    closing: undefined,
    usage: { inputTokens: 0, outputTokens: 0 },
  }
}

function newStep(number: number, final: boolean): Step {
  return {
    number,
    final,
    request: newRequest('main'),
    replyId: undefined,
    calls: [],
    concluded: false,
  }
}

function newRequest(purpose: string): OpenRequest {
  return { purpose, phase: 'new', stale: false, startSeq: 0, failures: [], notBefore: 0 }
}
