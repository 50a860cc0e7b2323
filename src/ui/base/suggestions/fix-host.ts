import type { Remote } from 'comlink'
import type { Replaceable } from '../../../attach/replace'
import type { Target } from '../../../cause/fix/evidence'
import type { Fixes } from '../../../cause/fix/findings'
import type { Offer } from '../../../cause/fix/offer'
import type { Suggestion } from '../../../formats/experiment-file'
import type { FixService } from '../../../worker/api'

/** What a screen gives to have fixes suggested in it. */
export interface FixHost {
  readonly id: string
  readonly target: Target
  /** Changes whenever the experiment or its results do. */
  readonly revision: number
  /** Any work on the experiment is under way. */
  readonly isRunning: boolean
  readonly isReadOnly: boolean
  /** The prompt lives in the user's own code, so its text is offered to copy. */
  readonly isInUsersCode: boolean
  /** Measuring that a reload cut short goes on by itself. */
  readonly resumesUnasked?: boolean
  /** What Take does besides the edit. */
  readonly takeNote?: string | undefined
  /** It gives the holder of `fixes`. To await that itself would open a channel, which the garbage collector can close during a call. */
  service(): Promise<{ readonly fixes: Remote<FixService> }>
  /** Asks the user for what the runs need, and then calls `work`. */
  start(offer: Offer, work: (isApproved: boolean) => Promise<void>): void
  cancel(): void
  /** The prompt and the descriptions that Take would change, as they are now. */
  textsFor(fixes: Fixes): readonly Replaceable[]
  take(suggestion: Suggestion, fixes: Fixes): Promise<void>
  openRun(key: string): void
}
