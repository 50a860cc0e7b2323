/** How the reruns from one step went, or those from several. An error is in neither `fails` nor `runs`. */
export interface Failures {
  readonly fails: number
  readonly runs: number
}

export interface StepFailures extends Failures {
  readonly step: number
  readonly errors: number
}

/** What keeps a search from an answer. */
export type Doubt =
  | { readonly kind: 'too-few-runs' }
  /** The rate rises over several steps, and none of them stands out. */
  | { readonly kind: 'no-single-step' }
  /** Reruns stood at calls of these tools, which nothing answers. */
  | { readonly kind: 'missing-results'; readonly tools: readonly string[] }
  /** One side of the jump rests on more simulated results than the other. */
  | { readonly kind: 'simulated' }
  | { readonly kind: 'errors'; readonly reason: string }

export type Verdict =
  | {
      readonly verdict: 'step'
      readonly step: number
      /** The reruns in which the model took that step again, and those that kept it. */
      readonly before: Failures
      readonly after: Failures
    }
  | { readonly verdict: 'always'; readonly all: Failures }
  | { readonly verdict: 'passes' }
  | {
      readonly verdict: 'unsure'
      readonly doubt: Doubt
      /** The steps among which the cause is likely to be, if the reruns have narrowed that down. */
      readonly range?: readonly [first: number, last: number]
    }

/** What a search has found so far. It is worked out from the stored results alone. */
export type Cause = Verdict & {
  /** All reruns, with those that ended in an error. */
  readonly runs: number
  /** The last step that can be the cause, since the run had failed by its end. Absent until the run is graded. */
  readonly lastStep: number | undefined
  readonly byStep: readonly StepFailures[]
  /** The keys of a rerun that failed and of one that was rescued, from as near before the step as there are. */
  readonly examples: { readonly failing?: string; readonly rescued?: string }
  /** How many of the graded reruns had a simulated result. Absent if none had. */
  readonly simulatedRuns?: number
  /** Why the search was cut short: a cancel, the cap or a failure. Only `findCause` knows that. */
  readonly stopped?: string
}
