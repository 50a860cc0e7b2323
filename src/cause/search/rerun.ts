import type { Failures } from './cause'

/** One rerun, as the statistics see it. */
export type Rerun = {
  /** The first step that the model took again. */
  readonly step: number
} & (
  | { readonly outcome: 'failed' | 'rescued'; readonly isSimulated?: boolean }
  /** It stands at a call that has no result. */
  | { readonly outcome: 'waiting'; readonly tool: string }
  | { readonly outcome: 'error'; readonly reason: string }
)

export function isGraded({ outcome }: Rerun): boolean {
  return outcome === 'failed' || outcome === 'rescued'
}

export function isSimulated(rerun: Rerun): boolean {
  return 'isSimulated' in rerun && rerun.isSimulated === true
}

export function failuresIn(reruns: readonly Rerun[]): Failures {
  return {
    fails: reruns.filter(({ outcome }) => outcome === 'failed').length,
    runs: reruns.filter(isGraded).length,
  }
}
