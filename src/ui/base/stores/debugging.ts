import type { Edit } from '../../../debugger/edits'
import { type Breakpoint, controls, debugSlice, setBreakpoints } from '../../../debugger/state'
import { type AgentFile, configure } from '../../../formats/agent-file'
import type { Draft } from '../../../log/events'
import type { Trace } from '../../../trace/trace'
import { isPast, moveCursor, stopAfter, stopBy } from './cursor'
import { attempt } from './notices'
import { inOrder, input, select, useSession } from './session'
import { openSession, useSessionList } from './sessions'
import { statusOf } from './status'
import { assertSaved } from './unsaved'
import { worker } from './worker'

interface ForkOptions {
  /** Where to fork, if not at the cursor. */
  readonly at?: number
  readonly edit?: Edit
  /** Input for the fork once it is open. */
  readonly inputs?: Draft[]
}

/** Forks at the last stop by the cursor, and opens the fork. */
export function fork(options: ForkOptions = {}): Promise<void> {
  return inOrder(() => forkNow(options))
}

async function forkNow({ at, edit, inputs = [] }: ForkOptions): Promise<void> {
  const { id, view } = useSession.getState()
  const { trace } = view
  const place = at ?? view.at

  const { kind } = statusOf(trace.head)
  const isAtRest = place === Infinity && kind !== 'running'
  const length = isAtRest ? trace.log.length : (stopBy(trace, place)?.seq ?? 1)
  const name = forkName(isAtRest && kind === 'idle' ? 'the end' : placeOf(trace, length))

  const forked = await worker.fork(id, { length, name, edit })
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
    .records.filter(({ parent, name }) => parent?.id === id && name?.startsWith('Fork'))
  return `Fork ${siblings.length > 0 ? `${siblings.length + 1} ` : ''}at ${place}`
}

/** The past never changes: input there goes to a fork. */
function sendAtCursor(inputs: Draft[]): Promise<void> {
  const { id, view } = useSession.getState()
  return isPast(view) ? forkNow({ inputs }) : worker.input(id, inputs)
}

let hasAskedToKeep = false

export function inputAtCursor(...inputs: Draft[]): Promise<void> {
  // Some browsers ask the user, so this waits until there is work of theirs to keep.
  if (!hasAskedToKeep) attempt(navigator.storage.persist())
  hasAskedToKeep = true

  return inOrder(() => sendAtCursor(inputs))
}

export function editAtCursor(edit: Edit): Promise<void> {
  return inOrder(() => {
    const { id, view } = useSession.getState()
    return isPast(view) ? forkNow({ edit }) : worker.edit(id, edit)
  })
}

export function changeAgent(changes: Partial<AgentFile>): Promise<void> {
  return inputAtCursor(configure(changes))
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

  if (isPast(view)) {
    select(undefined)
    moveCursor(stopAfter(view.trace, view.at)?.seq ?? Infinity)
  } else {
    run(controls.step)
  }
}

export function changeBreakpoints(change: (list: readonly Breakpoint[]) => Breakpoint[]): void {
  const { breakpoints } = debugSlice.of(useSession.getState().view.trace.head)
  input(setBreakpoints(change(breakpoints)))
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
