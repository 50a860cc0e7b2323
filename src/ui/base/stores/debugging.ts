import type { Edit } from '../../../debugger/edits'
import { type Breakpoint, controls, debugSlice, setBreakpoints } from '../../../debugger/state'
import { type AgentFile, configure } from '../../../formats/agent-file'
import { mergeChanges } from '../../../lib/merge-changes'
import type { Draft, EventType } from '../../../log/events'
import type { ForkChanges } from '../../../rerun/fork'
import type { Trace } from '../../../trace/trace'
import { isAttached } from './attachments'
import { priceChanges, saveSettings } from './connections'
import { isPast, stopAfter, visit } from './cursor'
import { attempt } from './notices'
import { inOrder, select, useSession, whenCurrent } from './session'
import { agentOf, currentRecord, openSession, useSessionList } from './sessions'
import { forkPoint, statusOf } from './status'
import { assertSaved, mayDiscard } from './unsaved'
import { worker } from './worker'

/** Input after which the agent may run. */
const GOING_ON: readonly EventType[] = [
  'inbox/add',
  'inbox/wake',
  'round/begin',
  'round/resume',
  'approval/answer',
  'debug/resume',
]

interface ForkOptions extends ForkChanges {
  /** Where to fork, if not at the cursor: the seq of a stop or of a turn's start, or `Infinity` for the end. */
  readonly at?: number
  /** Input for the fork once it is open. */
  readonly inputs?: Draft[]
}

/** Forks, and opens the fork. */
export function fork(options: ForkOptions = {}): Promise<void> {
  return whenCurrent(() => forkNow(options))
}

async function forkNow({ at, inputs = [], ...changes }: ForkOptions): Promise<void> {
  if (!mayDiscard()) throw new Error('No fork was made, so that your edit stays open.')

  const { id, view } = useSession.getState()
  const { trace } = view
  const place = at ?? forkPoint(view)

  const length = Math.min(place, trace.log.length)
  // A bare fork stays in the browser. One that goes on, or changes something, needs the user's agent.
  if (isAttached() && (changes.edit || inputs.length > 0))
    return (await import('./attach')).rerunCommand({ length, inputs, ...changes })

  const isAtEnd = place === Infinity && statusOf(trace.head).kind === 'idle'
  const name = forkName(isAtEnd ? 'the end' : placeOf(trace, length))

  const forked = await worker.fork(id, { length, name, ...changes })
  await openSession(forked)
  if (inputs.length > 0) await worker.input(forked, inputs)
}

function placeOf(trace: Trace, length: number): string {
  const turn = trace.lastBefore(length, 'turn')?.start.data.turn ?? 1
  const step = trace.stepBefore(length)
  return (
    [turn > 1 && `turn ${turn}`, step && `step ${step}`].filter(Boolean).join(', ') || 'the start'
  )
}

/** A session's forks are numbered from the second on. */
function forkName(place: string): string {
  const { id } = useSession.getState()
  const siblings = useSessionList
    .getState()
    .records.filter(
      ({ parent, name, plainName = name }) => parent?.id === id && plainName?.startsWith('Fork'),
    )
  return `Fork ${siblings.length > 0 ? `${siblings.length + 1} ` : ''}at ${place}`
}

/** Keeps the name of the fork on screen up with what the user changes in it, until they name it themselves. */
export function watchForkNames(): void {
  let seen = ''

  useSession.subscribe(({ id, view: { trace }, opened }) => {
    const state = `${id} ${trace.userActions.size}`
    if (state === seen || opened?.id !== id || opened.plainName === undefined) return

    const record = currentRecord() ?? opened
    seen = state
    import('./fork-names')
      .then(({ nameFork }) => nameFork(record, trace))
      // The fork keeps the name that it has, and the next change tries again.
      .catch(() => {})
  })
}

/** The past never changes: input there goes to a fork. */
function sendAtCursor(inputs: Draft[]): Promise<void> {
  if (inputs.some(({ type }) => GOING_ON.includes(type))) assertSaved()

  const { id, view } = useSession.getState()
  return isPast(view) ? forkNow({ inputs }) : worker.input(id, inputs)
}

let hasAskedToKeep = false

/** Some browsers ask the user, so this waits until there is work of theirs to keep. */
function askToKeepStorage(): void {
  if (!hasAskedToKeep) attempt(navigator.storage.persist())
  hasAskedToKeep = true
}

export function inputAtCursor(...inputs: Draft[]): Promise<void> {
  askToKeepStorage()
  return inOrder(() => sendAtCursor([...pricesFor(inputs), ...inputs]))
}

/** A price that was corrected in another session is logged in this one before it is charged. */
function pricesFor(inputs: readonly Draft[]): Draft[] {
  const isMessage = inputs.some(({ type }) => type === 'inbox/add' || type === 'round/begin')
  const changes =
    isMessage && !isAttached() && priceChanges(agentOf(useSession.getState().view.state))
  return changes ? [configure(changes)] : []
}

/** In the past the edit is made in a fork, which starts at `at` if that is given. */
export function editAtCursor(edit: Edit, at?: number): Promise<void> {
  return inOrder(() => {
    const { id, view } = useSession.getState()
    return isPast(view) ? forkNow({ edit, at }) : worker.edit(id, edit)
  })
}

const agentAtCursor = (): AgentFile => agentOf(useSession.getState().view.state)

/** `changes` were made to the agent as it was `seen`. A change that was still on its way to the screen is kept. */
export function changeAgent(changes: Partial<AgentFile>, seen = agentAtCursor()): Promise<void> {
  askToKeepStorage()
  return whenCurrent(async () => {
    const current = agentAtCursor()
    const merged = mergeChanges(seen, changes, current)

    if (isAttached()) {
      const { inputsFor, restartPoint } = await import('./attach-changes')
      const [inputs, at] = [inputsFor(merged, seen), restartPoint()]
      return at ? forkNow({ at, inputs, withLatestAgent: true }) : sendAtCursor(inputs)
    }

    await sendAtCursor([configure(merged)])
    if (merged.model) saveSettings(current.model, merged.model)
  })
}

/** Lets the agent go on, unless that would drop an edit. */
export function run(control: Draft): void {
  const goOn = (): Promise<void> => {
    assertSaved()
    select(undefined)
    return sendAtCursor([control])
  }
  attempt(inOrder(goOn))
}

/** In the past, Step only looks: it undoes Step back. */
export function step(): void {
  const { view } = useSession.getState()

  if (isPast(view)) visit(stopAfter(view.trace, view.at)?.seq ?? Infinity)
  else run(controls.step)
}

/** Runs on from `at` in a fork. It has the agent as it is now, so that a fix is used, unless `changes` say otherwise. */
export function rerun(at: number, changes: ForkChanges = {}, ...inputs: Draft[]): Promise<void> {
  return fork({ at, withLatestAgent: true, ...changes, inputs: [...inputs, controls.continue] })
}

export function changeBreakpoints(change: (list: readonly Breakpoint[]) => Breakpoint[]): void {
  const send = (): Promise<void> => {
    const { id, view } = useSession.getState()
    return worker.input(id, [setBreakpoints(change(debugSlice.of(view.trace.head).breakpoints))])
  }
  attempt(whenCurrent(send))
}

export function addBreakpoint(kind: Breakpoint['kind'], value: string): void {
  changeBreakpoints((list) => [...without(list, { kind, value }), { kind, value, enabled: true }])
}

export function removeBreakpoint(breakpoint: Omit<Breakpoint, 'enabled'>): void {
  changeBreakpoints((list) => without(list, breakpoint))
}

function without(
  list: readonly Breakpoint[],
  { kind, value }: Omit<Breakpoint, 'enabled'>,
): Breakpoint[] {
  return list.filter((other) => other.kind !== kind || other.value !== value)
}
