import { dequal } from 'dequal/lite'
import type { State } from '../agent/state'
import type { Draft } from '../log/events'
import type { Content } from '../log/message'
import type { Header } from '../log/request'
import { Arrivals } from './arrivals'
import type { ClientRequest } from './client-request'
import { ClientView } from './client-view'
import { Handover } from './handover'
import type { Overlay } from './overlay'
import type { Playback } from './playback'
import { SessionHeader } from './session-header'

/** All that a session knows of the user's process, beyond what its log says. */
export class Client {
  readonly arrivals = new Arrivals()
  readonly view = new ClientView()
  readonly handover = new Handover(this.view)
  readonly header: SessionHeader
  /** Stand-ins on the surface for results that the client never sent. */
  readonly strays = new Set<Content>()
  /** The body of the last request that was logged. */
  lastBody: Readonly<Record<string, unknown>> = {}
  /** That of the last request that the provider answered. */
  answeredHeader: Header | undefined
  /** In a rerun, until the provider takes over. */
  playback: Playback | undefined
  /** Every reply is kept back until the run has looked at it, whatever the debugger does. */
  holdsReplies = false
  /** The surface id of the current request's reply. The state forgets it with the step. */
  replyId: number | undefined
  /** What the provider held before the first request. */
  readonly #firstContinued: string | null
  readonly #overlay: Overlay
  #hasEditedEarlier = false
  #edits = 0

  constructor(overlay: Overlay, request: ClientRequest) {
    this.#overlay = overlay
    this.header = new SessionHeader(overlay, request.header)
    this.#firstContinued = (!request.conversation && request.asking.continues) || null
  }

  /** Where the provider's own copy of the history is to be picked up again, if it is out of date. */
  restartFor(request: ClientRequest, header: Header): { from: string | null } | undefined {
    const { system, tools } = this.answeredHeader ?? header
    const hasOldPrompt =
      !this.#overlay.isEmpty &&
      request.stored.prompts.isLeftOutOf(request.body) &&
      !dequal([system, tools], [header.system, header.tools])

    const isOutOfDate = hasOldPrompt || this.#hasEditedEarlier || this.handover.hasOwnReplies
    return isOutOfDate ? { from: this.#firstContinued } : undefined
  }

  /** Grows with each edit to something that the model may have seen, and signed its thinking over. */
  get revision(): number {
    return this.#edits + this.#overlay.editCount
  }

  /** Call it before the user's input is logged. */
  noteInput(draft: Draft, state: State): void {
    this.#hasEditedEarlier ||= this.editsEarlier(draft, state)
    if (draft.type === 'surface/replace') this.#edits++
    this.view.noteInput(draft, state)
  }

  /** Whether input changes a message that the request in hand does not have. */
  editsEarlier({ type, data }: Draft, { surface }: State): boolean {
    if (type !== 'surface/replace') return false

    const item = surface.items.find(({ id }) => id === data.first)
    const origin = item && this.view.originOf(item)
    return !origin || !this.arrivals.pending?.placement.sent.includes(origin)
  }

  /** Gives the client the reply that is being held for it, if there is one. */
  deliver(state: State): void {
    const { current } = this.arrivals
    this.arrivals.current = undefined
    if (current?.isHeld) this.handover.deliver(current, state, this.replyId)
  }
}
