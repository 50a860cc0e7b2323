import { spendSince } from '../../trace/simulation'
import { answeredRequest } from '../../trace/steps'
import type { Trace } from '../../trace/trace'
import { isDecided, type Progress } from '../grading/decision'
import type { Pairing } from '../grid'
import { callsMade, type MadeCall } from '../running/outcome'

/** Follows a whole session as it grows, to tell at which step its assertions were decided. */
export class DecisionWatch {
  readonly #calls: MadeCall[] = []
  /** For each step that has been read: how far the session had come with its reply. */
  readonly #marks: { readonly calls: number; readonly steps: number; readonly cost: number }[] = []
  #costedTo = 0
  #decidedAt: number | undefined

  constructor(
    private readonly trace: Trace,
    private readonly pairing: Pick<Pairing, 'checks' | 'variables'>,
  ) {}

  /** The first step after whose reply the verdict could not change, if there has been one. */
  decidedAt(): number | undefined {
    const read = this.#marks.length
    if (this.#decidedAt !== undefined) return this.#decidedAt

    this.#readOn()
    let [open, decided] = [read, this.#marks.length]
    if (decided === read || !this.#isDecidedAt(decided)) return undefined

    while (decided - open > 1) {
      const middle = (open + decided) >>> 1
      if (this.#isDecidedAt(middle)) decided = middle
      else open = middle
    }
    this.#decidedAt = decided
    return decided
  }

  #readOn(): void {
    const { trace } = this

    for (const step of trace.steps.slice(this.#marks.length)) {
      const reply = answeredRequest(step)
      if (!reply && !step.end) return

      const { steps = 0, cost = 0 } = this.#marks.at(-1) ?? {}
      const to = ((reply ?? step).end?.seq ?? 0) + 1

      if (reply) this.#calls.push(...callsMade(reply, 0))
      this.#marks.push({
        calls: this.#calls.length,
        steps: reply ? steps + 1 : steps,
        cost: cost + spendSince(trace, this.#costedTo, to).agent.cost,
      })
      this.#costedTo = to
    }
  }

  #isDecidedAt(step: number): boolean {
    const { checks, variables } = this.pairing
    const { calls = 0, steps = 0, cost } = this.#marks[step - 1] ?? {}
    const progress: Progress = { calls: this.#calls.slice(0, calls), steps, cost }

    return isDecided(checks, progress, Object.values(variables))
  }
}
