import { proxy } from 'comlink'
import pLimit from 'p-limit'
import { create } from 'zustand'
import { apply } from '../../../agent/fold'
import type { State } from '../../../agent/state'
import { standardPlugins } from '../../../debugger/standard-plugins'
import type { Draft } from '../../../log/events'
import type { Span } from '../../../trace/span'
import { Trace } from '../../../trace/trace'
import type { Saving, SessionRecord, Update } from '../../../worker/api'
import { afterPress } from '../presses'
import { attempt } from './notices'
import { mayDiscard } from './unsaved'
import { worker } from './worker'

const NEAR_EVENTS = 5000

/** The session as the cursor sees it. A new object stands for each change but streamed chunks. */
export interface View {
  readonly trace: Trace
  readonly state: State
  /** Events before this seq have happened. `Infinity` follows the end of the log. */
  readonly at: number
}

/** An event by its seq, with the span that was clicked if there was one. */
interface Selection {
  readonly seq: number
  readonly span?: Span
}

interface SessionStore {
  /** Empty until the first session has loaded. */
  readonly id: string
  /** The session's record as it was opened. The session list has no record for an experiment's run. */
  readonly opened?: SessionRecord
  readonly view: View
  /** The log's length, which changes with every chunk. */
  readonly length: number
  readonly saving: Saving
  readonly selection: Selection | undefined
}

export const useSession = create<SessionStore>(() => {
  const trace = new Trace()
  const view = { trace, state: trace.head, at: Infinity }
  return { id: '', view, length: 0, saving: { kind: 'saved' }, selection: undefined }
})

export const useView = (): View => useSession((store) => store.view)

let wanted = ''
let giveUp = (): void => {}

/** Resolves once the session is on screen, or another has been asked for. */
export function showSession(id: string, at = Infinity): Promise<void> {
  wanted = id
  giveUp()

  return new Promise((resolve, reject) => {
    giveUp = resolve

    let loading: Trace | undefined

    const receive = async (update: Update): Promise<void> => {
      await afterPress()
      if (wanted !== id) return
      if (update.entries[0]?.seq === 0) loading = new Trace()

      const store = useSession.getState()
      const trace = loading ?? (store.id === id ? store.view.trace : undefined)
      for (const entry of update.entries) trace?.log.add(entry)
      trace?.update()
      if (update.isPartial || !trace) return

      loading = undefined
      show(id, trace, store.id === id ? store.view.at : at, update.saving)
      resolve()
    }

    worker
      .watch(id, proxy(receive))
      .then((opened) => wanted === id && useSession.setState({ opened }), reject)
  })
}

let shownLines = 0

function show(id: string, trace: Trace, at: number, saving: Saving): void {
  const store = useSession.getState()
  const isNew = trace !== store.view.trace
  const hasChanged = isNew || trace.lines.length > shownLines
  shownLines = trace.lines.length

  useSession.setState({
    id,
    saving: saving.kind === store.saving.kind ? store.saving : saving,
    length: trace.log.length,
    view: hasChanged ? viewAt(trace, at, store.view) : store.view,
    selection: isNew ? undefined : store.selection,
  })
}

/** A cursor that moves a little forward, as in playback, folds on from where it was. */
function viewAt(trace: Trace, at: number, last: View): View {
  if (at >= trace.log.length) return { trace, state: trace.head, at: Infinity }
  if (last.trace !== trace || at < last.at || at > last.at + NEAR_EVENTS)
    return { trace, state: trace.past.stateAt(at), at }

  for (const event of trace.log.eventsIn(last.at, at)) apply(last.state, event, standardPlugins)
  return { trace, state: last.state, at }
}

export function setCursor(at: number): void {
  const { view } = useSession.getState()
  useSession.setState({ view: viewAt(view.trace, at, view) })
}

export function select(selection: Selection | undefined): void {
  const isSame = selection?.span && selection.span === useSession.getState().selection?.span
  if (isSame || mayDiscard('selection')) useSession.setState({ selection })
}

export function selectSpan(span: Span): void {
  select({ seq: span.seq, span })
}

export function selectEvent(seq: number): void {
  select({ seq, span: useSession.getState().view.trace.ownerOf(seq) })
}

/** Runs the user's commands one by one, so that the one after a fork goes to that fork. */
export const inOrder = pLimit(1)

/**
 * Runs a command that reads the session, once the page has all that the commands before it logged.
 * The click that leaves a field comes before that field's change is back from the worker.
 */
export function whenCurrent<T>(command: () => Promise<T>): Promise<T> {
  return inOrder(async () => {
    const { id } = useSession.getState()
    const length = await worker.lengthOf(id)

    await sessionReaches((store) => store.id !== id || store.length >= length)
    return command()
  })
}

function sessionReaches(isReached: (store: SessionStore) => boolean): Promise<void> {
  return new Promise((resolve) => {
    const check = (): void => {
      if (!isReached(useSession.getState())) return
      unsubscribe()
      resolve()
    }
    const unsubscribe = useSession.subscribe(check)
    check()
  })
}

/** Sends input to the end of the current session's log. */
export function input(...drafts: Draft[]): void {
  attempt(inOrder(() => worker.input(useSession.getState().id, drafts)))
}
