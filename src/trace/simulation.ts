import { countBefore } from '../log/log'
import { SIMULATION } from '../plugins/simulate/state'
import type { Span } from './span'
import { addUp, type Sum } from './spend'
import type { Trace } from './trace'

function isSimulatorRequest(span: Span | undefined): boolean {
  return span?.kind === 'request' && span.purpose === SIMULATION
}

/** What the agent spent from the seq `from` up to `to`, and beside that what the simulator did. */
export function spendSince(
  trace: Trace,
  from: number,
  to = Infinity,
): { agent: Sum; simulator: Sum } {
  const { charges: all } = trace
  const charges = all.slice(countBefore(all, from), countBefore(all, to))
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
