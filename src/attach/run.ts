import { KnownKeys } from '../agent/known-keys'
import { isPlaceholder } from '../agent/secrets'
import { batchOf } from '../agent/state'
import type { Edit } from '../debugger/edits'
import { type Breakpoint, controls, debugSlice, setBreakpoints } from '../debugger/state'
import { stopAt } from '../debugger/stops'
import type { Replacement } from '../formats/experiment-file'
import { Joiner, type Placement } from '../formats/import/threads/joiner'
import type { Thread } from '../formats/import/threads/thread'
import type { SessionInfo } from '../formats/log-file'
import { messageOf } from '../lib/errors'
import type { Draft } from '../log/events'
import type { Environment } from '../sandbox/environment'
import { Arrival } from './arrival'
import { Client } from './client'
import { type ClientRequest, RequestReader } from './client-request'
import type { ModelCall } from './model-call'
import { nameOf, openingLog } from './opening'
import { Overlay, type OverlayOptions } from './overlay'
import { Recording, type Rerun } from './recording'
import { Relay } from './relay'
import { goLive, hasReachedEnd, playCues } from './rerunning'
import { AttachedSession } from './session'

export interface RunOptions {
  /** Its sandbox runs conditions. */
  readonly environment: Environment
  readonly command?: readonly string[]
  /** Hold the first request that would go to the provider. */
  readonly pause?: boolean
  readonly breakpoints?: Breakpoint[]
  readonly overlay?: OverlayOptions
  readonly rerun?: Rerun
  /** Asked at every stop, and before the client has any of a reply. If it says so, the session pauses there. */
  mustPause?(session: AttachedSession): boolean
  onSession(session: AttachedSession): void
  /** Hears of what the user should know, and no log can say. */
  onProblem?(message: string): void
}

/** One run of the user's agent: its requests, joined into sessions, under one debugger. */
export class AttachedRun {
  readonly id = crypto.randomUUID()
  readonly sessions: AttachedSession[] = []
  readonly #options: RunOptions
  readonly #overlay: Overlay
  readonly #recording: Recording | undefined
  readonly #joiner = new Joiner()
  readonly #reader = new RequestReader()
  readonly #byThread = new Map<Thread, AttachedSession>()
  #target: AttachedSession | undefined
  #keys: KnownKeys
  #breakpoints: Breakpoint[]
  /** Every session is to pause before its next request. */
  #isPausing: boolean
  /** Until the user does something, nothing can hold or change a request, so none waits to be read. */
  #isOnlyWatching: boolean
  #isEnded = false

  /** Throws if `rerun` names no place in its recording. */
  constructor(options: RunOptions) {
    const { environment, overlay, rerun, pause = false, breakpoints = [] } = options

    this.#options = options
    this.#keys = environment.keys
    this.#overlay = new Overlay(overlay)
    this.#recording = rerun && new Recording(rerun, this.#overlay)
    this.#isPausing = pause
    this.#breakpoints = breakpoints
    this.#isOnlyWatching = !pause && !rerun && this.#overlay.isEmpty && breakpoints.length === 0
  }

  get breakpoints(): Breakpoint[] {
    return this.#breakpoints
  }

  /** The session that a rerun starts from, once the client has begun it. */
  get target(): AttachedSession | undefined {
    return this.#target
  }

  get isHolding(): boolean {
    return this.sessions.some(({ isPaused }) => isPaused)
  }

  /** Ours, and those that the client has sent. */
  get keys(): KnownKeys {
    return this.#keys
  }

  /** The overlay's replacements that have found nothing to replace. */
  get unmatched(): Replacement[] {
    return this.#overlay.unmatched
  }

  /** The run stopped short of the place in its recording that it was to go on from. */
  get isStillRecorded(): boolean {
    return this.#recording?.isOver === false
  }

  take(call: ModelCall): void {
    if (call.keys.some((key) => !isPlaceholder(key) && !this.#keys.list.includes(key)))
      this.#keys = new KnownKeys([...this.#keys.list, ...call.keys])

    if (this.#isEnded) {
      call.send().catch(() => {})
    } else if (this.#isOnlyWatching) {
      const relay = new Relay(call, this.#keys, { isHeld: false })
      void call.sent().then(() => this.#record(call, relay))
    } else {
      this.#record(call)
    }
  }

  /** Breakpoints, Pause and Continue are for the whole run. Throws what cannot be done. */
  input(sessionId: string, drafts: readonly Draft[]): void {
    const session = this.#session(sessionId)

    for (const draft of this.#keys.removeFrom(drafts)) {
      session.input(draft)
      this.#share(draft, session)
    }
  }

  edit(sessionId: string, edit: Edit): void {
    this.#session(sessionId).edit(this.#keys.removeFrom(edit))
  }

  async end(reason = 'The command ended.'): Promise<void> {
    if (this.#isEnded) return
    this.#isEnded = true

    await Promise.all(this.sessions.map((session) => session.end(reason)))
    if (this.isStillRecorded)
      this.#options.onProblem?.('The run ended before it reached the step to go on from.')
  }

  #session(id: string): AttachedSession {
    const session = this.sessions.find(({ info }) => info.id === id)
    if (!session) throw new Error('That session is not of this run.')

    this.#isOnlyWatching = false
    return session
  }

  #share({ type, data }: Draft, from: AttachedSession): void {
    const others = this.sessions.filter((session) => session !== from && !this.#isEnded)

    if (type === 'debug/break') this.#isPausing = true
    if (type === 'debug/resume' || type === 'agent/cancel') this.#isPausing = false
    if (type === 'debug/breakpoints') this.#breakpoints = data.list

    for (const other of others) {
      const { pausedAt, armed } = debugSlice.of(other.agent.state)
      const isContinue = type === 'debug/resume' && !data.until

      if (type === 'session/config' || type === 'attach/edit') other.catchUp()
      if (isContinue && (pausedAt || armed)) other.input(controls.continue)
      if (type === 'debug/breakpoints') this.#giveBreakpoints(other)
    }
  }

  #giveBreakpoints(session: AttachedSession): void {
    const own = debugSlice.of(session.agent.state).breakpoints
    const isSame = own === this.#breakpoints || own.length + this.#breakpoints.length === 0
    if (!isSame && !session.isSide) session.input(setBreakpoints(this.#breakpoints))
  }

  /** A request that cannot be read still goes to the provider. */
  #record(call: ModelCall, relay?: Relay): void {
    try {
      const request = this.#reader.read(call, this.#keys)
      const placement = this.#joiner.place(request.asking)
      const known = this.#byThread.get(placement.thread)
      if (!relay && placement.kind === 'retry' && known?.takeRetry(call)) return

      const session = known ?? this.#begin(request, placement)
      const joiner = this.#joiner
      this.#giveBreakpoints(session)
      session.take(new Arrival({ call, request, placement, joiner, keys: this.#keys, relay }))
    } catch (error) {
      if (!relay) call.send().catch(() => {})

      const why = this.#keys.removeFrom(messageOf(error))
      this.#options.onProblem?.(`A request was passed on and not recorded: ${why}.`)
    }
  }

  #begin(request: ClientRequest, { thread }: Placement): AttachedSession {
    const { environment, command, mustPause, onSession } = this.#options
    const match = this.#recording?.match(request)
    const client = new Client(this.#overlay, request)
    client.playback = match?.playback
    client.holdsReplies = mustPause !== undefined

    const session = new AttachedSession({
      info: {
        id: crypto.randomUUID(),
        name: nameOf(request),
        createdAt: Date.now(),
        parent: this.#parentOf(thread),
      },
      log: openingLog(client.header.sent, {
        run: this.id,
        command: command && this.#keys.removeFrom([...command]),
        isSide: request.asking.hints?.isSide,
      }),
      client,
      environment,
      atStop: (stopped) => this.#atStop(stopped),
    })

    if (match?.isTarget) this.#target = session
    this.#byThread.set(thread, session)
    this.sessions.push(session)
    onSession(session)
    return session
  }

  #parentOf({ parent }: Thread): SessionInfo['parent'] {
    const above = parent && this.#byThread.get(parent.thread)
    if (!above) return undefined

    const { view } = above.client
    const call = batchOf(above.agent.state).find(({ id }) => view.clientIdOf(id) === parent.callId)
    return { id: above.info.id, length: 0, kind: 'sub-agent', callId: call?.id ?? parent.callId }
  }

  #atStop(session: AttachedSession): void {
    const recording = this.#recording
    const { agent, client, info } = session
    if (this.#isEnded) return

    playCues(session)
    if (recording && session === this.#target && hasReachedEnd(session)) {
      recording.isOver = true
      for (const other of this.sessions) other.client.playback = undefined
      goLive(session, recording, (drafts) => this.input(info.id, drafts))
    }

    const mayPause =
      this.#isPausing && !session.isSide && !client.playback && client.arrivals.current?.isHeld
    if (mayPause && stopAt(agent.state, agent.plugins)?.name === 'before request') session.pause()
    if (this.#options.mustPause?.(session)) session.pause()
  }
}
