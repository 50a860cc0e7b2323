import type { Config, Decision, EndReason, EventType, SideRequest } from '../log/events'
import type { InputKind, UserMessage } from '../log/message'
import type { Failure, Header, Model, Usage } from '../log/request'
import { emptySurface, type Surface } from '../log/surface'

export interface InboxItem {
  readonly id: number
  readonly kind: InputKind
  readonly message: UserMessage
}

export interface Inbox {
  items: InboxItem[]
  nextId: number
  /** False after a cancel, when the items wait but start no turn. */
  awake: boolean
}

/** A request that has no reply yet. */
export interface OpenRequest {
  /** `main` for a step's own request. Any other purpose is a plugin's side request. */
  readonly purpose: string
  phase: 'new' | 'ready' | 'sending' | 'failed'
  /** The agent or a message has changed since the request was prepared. */
  stale: boolean
  /** Where the latest attempt begins in the log. */
  startSeq: number
  failures: Failure[]
  /** The time at which a retry's wait is over. */
  notBefore: number
}

export interface Call {
  readonly id: string
  readonly name: string
  arguments: string
  phase: 'new' | 'announced' | 'decided' | 'started' | 'answered'
  decision?: Decision
  /** The call waited for the user or the simulator to give its result. Hooks see that result as they do any tool's. */
  manual?: boolean
}

export interface Step {
  readonly number: number
  readonly final: boolean
  request: OpenRequest | undefined
  /** The surface id of its reply. */
  replyId: number | undefined
  calls: Call[]
  concluded: boolean
}

/**
 * A stretch of a turn that is worked on as one piece. A plugin may enter and leave scopes, and
 * outside those the turn is in a scope with no name.
 */
export interface Scope {
  /** What breakpoints, conditions and hooks know it by. */
  readonly id?: string
  /** What the user is shown. */
  readonly label?: string
  /** The seq of the event with which it began. */
  readonly startSeq: number
  steps: number
}

export interface Turn {
  readonly number: number
  steps: number
  claims: number
  scope: Scope
  step: Step | undefined
  sideRequest: (OpenRequest & SideRequest) | undefined
  /** The messages that the next step opens with: admitted from the inbox, or added by a plugin. */
  entering: { readonly message: UserMessage; readonly admitted: boolean }[]
  /** Another step must run, even if no message enters. A final one has its tools off. */
  nextStep: 'none' | 'step' | 'final'
  /** The inbox has been claimed for the next step. */
  claimed: boolean
  /** `agent/turn-stopping` has run since the last step. */
  stopping: boolean
  /** A reply was cut off by the token limit. */
  truncated: boolean
  /** A tool concluded the last step. */
  concluded: boolean
  closing: EndReason | undefined
  usage: Usage
}

/** Everything that a log says. Only the fold writes to it. */
export interface State {
  config: Config
  surface: Surface
  inbox: Inbox
  files: Map<string, string>
  header: Header | undefined
  /** Where the header was last logged. */
  headerSeq: number
  /** The model that the latest request was sent to. */
  lastModel: Model | undefined
  turn: Turn | undefined
  turns: number
  callIds: Set<string>
  usage: Usage
  lastAction:
    | { readonly name: string; readonly endedWith: EventType; readonly endSeq: number }
    | undefined
}

export function initialState(): State {
  return {
    config: { system: '', variables: {}, files: {}, model: { api: '', id: '', params: {} } },
    surface: emptySurface(),
    inbox: { items: [], nextId: 1, awake: false },
    files: new Map(),
    header: undefined,
    headerSeq: 0,
    lastModel: undefined,
    turn: undefined,
    turns: 0,
    callIds: new Set(),
    usage: { inputTokens: 0, outputTokens: 0 },
    lastAction: undefined,
  }
}

/** The request being worked on. A side request goes before the step that it interrupts. */
export function openRequest({ turn }: State): OpenRequest | undefined {
  return turn?.sideRequest ?? turn?.step?.request
}

/** The last action ended a plugin's scope. */
export function hasJustLeftScope({ turn, lastAction }: State): boolean {
  return (
    turn !== undefined && turn.scope.id === undefined && turn.scope.startSeq === lastAction?.endSeq
  )
}

/** The calls that are announced and not yet answered: one call that runs alone, or several that run side by side. */
export function batchOf({ turn }: State): Call[] {
  return turn?.step?.calls.filter(({ phase }) => phase !== 'new' && phase !== 'answered') ?? []
}

/** The arguments that the tool would be given, after any hook. */
export function argumentsToRun({ arguments: written, decision }: Call): string {
  return decision && 'arguments' in decision ? decision.arguments : written
}

/** The calls that wait for the user, to approve them or to give their result. */
export function heldCalls(state: State): Call[] {
  return batchOf(state).filter(
    ({ decision }) => decision?.kind === 'ask' || decision?.kind === 'wait',
  )
}
