import type { Edit } from '../../debugger/edits'
import { type Breakpoint, controls, debugSlice, setBreakpoints } from '../../debugger/state'
import { type AgentFile, configure } from '../../formats/agent-file'
import type { Draft } from '../../log/events'
import { isPast, moveCursor, stopAfter, stopBy } from './cursor'
import { attempt } from './notices'
import { input, select, useSession } from './session'
import { openSession } from './sessions'
import { statusOf } from './status'
import { worker } from './worker'

interface ForkOptions {
  /** Where to fork, if not at the cursor. */
  readonly at?: number
  readonly edit?: Edit
  /** Input for the fork once it is open. */
  readonly inputs?: Draft[]
}

/** Forks at the last stop by the cursor, and opens the fork. */
export async function fork({ at, edit, inputs = [] }: ForkOptions = {}): Promise<void> {
  const { id, view } = useSession.getState()
  const { trace } = view
  const place = at ?? view.at

  const isAtRest = place === Infinity && statusOf(trace.head).kind !== 'running'
  const stop = isAtRest ? undefined : stopBy(trace, place)
  const length = isAtRest ? trace.log.length : (stop?.seq ?? 1)

  const inTurn = stop ?? debugSlice.of(trace.head).pausedAt
  const step = inTurn ? trace.lastBefore(length, 'step', 'turn')?.step : undefined
  const name = step
    ? `Fork at step ${step}`
    : `Fork at the ${isAtRest && !inTurn ? 'end' : 'start'}`

  const forked = await worker.fork(id, { length, name, edit })
  await openSession(forked)
  if (inputs.length > 0) await worker.input(forked, inputs)
}

/** The past never changes: input there goes to a fork. */
export async function inputAtCursor(...inputs: Draft[]): Promise<void> {
  const { id, view } = useSession.getState()
  await (isPast(view) ? fork({ inputs }) : worker.input(id, inputs))
}

export async function editAtCursor(edit: Edit): Promise<void> {
  const { id, view } = useSession.getState()
  await (isPast(view) ? fork({ edit }) : worker.edit(id, edit))
}

export function changeAgent(changes: Partial<AgentFile>): Promise<void> {
  return inputAtCursor(configure(changes))
}

export function run(control: Draft): void {
  select(undefined)
  attempt(inputAtCursor(control))
}

/** In the past, Step only looks: it undoes Step back. */
export function step(): void {
  const { view } = useSession.getState()
  select(undefined)

  if (isPast(view)) moveCursor(stopAfter(view.trace, view.at)?.seq ?? Infinity)
  else input(controls.step)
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
