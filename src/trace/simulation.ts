import { countBefore } from '../log/log'
import { SIMULATION } from '../plugins/simulate/state'
import type { Span } from './span'
import { addUp, type Sum } from './spend'
import type { Trace } from './trace'

function isSimulatorRequest(span: Span | undefined): boolean {
  return span?.kind === 'request' && span.purpose === SIMULATION
}

/** What the agent spent from the seq `from` on, and beside that what the simulator did. */
export function spendSince(trace: Trace, from: number): { agent: Sum; simulator: Sum } {
  const charges = trace.charges.slice(countBefore(trace.charges, from))
  const sumOfSide = (isSimulator: boolean): Sum =>
    addUp(
      trace,
      charges.filter(({ seq }) => isSimulatorRequest(trace.ownerOf(seq)) === isSimulator),
    )

  return { agent: sumOfSide(false), simulator: sumOfSide(true) }
}

/** How long the simulator's requests took, from the seq `from` on. */
export function simulatorMs({ spans }: Trace, from: number): number {
  return spans
    .slice(countBefore(spans, from))
    .filter(isSimulatorRequest)
    .reduce((ms, { start, end = start }) => ms + end.time - start.time, 0)
}
