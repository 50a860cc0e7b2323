import type { Failures } from './cause'

/** One rerun, as the statistics see it. `simulated` counts the tool results that a model made up. */
export type Rerun = {
  /** The first step that the model took again. */
  readonly step: number
} & (
  | { readonly outcome: 'failed' | 'rescued'; readonly simulated?: number }
  /** It stands at a call that has no result. */
  | { readonly outcome: 'waiting'; readonly tool: string }
  | { readonly outcome: 'error'; readonly reason: string }
)

export function isGraded({ outcome }: Rerun): boolean {
  return outcome === 'failed' || outcome === 'rescued'
}

export function simulatedIn(rerun: Rerun): number {
  return ('simulated' in rerun && rerun.simulated) || 0
}

export function isSimulated(rerun: Rerun): boolean {
  return simulatedIn(rerun) > 0
}

export function failuresIn(reruns: readonly Rerun[]): Failures {
  return {
    fails: reruns.filter(({ outcome }) => outcome === 'failed').length,
    runs: reruns.filter(isGraded).length,
  }
}
