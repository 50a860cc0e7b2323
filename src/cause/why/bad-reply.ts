import { type Assertion, kindOf } from '../../formats/assertion'
import type { Reply, Result } from '../../formats/result'
import type { Outcome } from './sampling'
import { tellingTrait, traitsOf } from './traits'

/** How the bad reply is told from others. `rightTrait` tells the right one, where the rescued reruns show such a trait. */
export type BadReplyTest = { readonly assert: readonly Assertion[] } & (
  | { readonly by: 'reruns' }
  /** The reply is the answer, which the assertions grade. */
  | { readonly by: 'answer'; readonly rightTrait?: string }
  /** The reply makes a call that the assertions forbid. */
  | { readonly by: 'forbidden-call'; readonly rightTrait?: string }
  | { readonly by: 'trait'; readonly trait: string; readonly rightTrait?: string }
  | { readonly by: 'judge'; readonly recorded: Reply; readonly rescued: Reply | undefined }
)

/** What the search has shown of one step. */
export interface StepEvidence {
  readonly recorded: Reply
  /** The assertions that the recording failed, if they were settled at this step. */
  readonly settled: readonly Assertion[]
  /** The replies at this step, of the reruns from it. */
  readonly failing: readonly Reply[]
  readonly rescued: readonly Reply[]
}

function isNegated(assertion: Assertion): boolean {
  return kindOf(assertion).isNegated
}

function forbidsCall(assertion: Assertion): boolean {
  return isNegated(assertion) && kindOf(assertion).type.startsWith('trajectory:tool-')
}

export function testFor(assert: readonly Assertion[], evidence: StepEvidence): BadReplyTest {
  const { recorded, settled, rescued } = evidence
  const failing = [recorded, ...evidence.failing]
  const own = traitsOf(recorded)
  const rightTraits = new Set(rescued.flatMap(traitsOf).filter((trait) => !own.includes(trait)))
  const rightTrait = tellingTrait([...rightTraits], rescued, failing)

  if (recorded.calls.length === 0 && settled.length > 0) return { by: 'answer', assert, rightTrait }

  const forbidding = settled.filter(forbidsCall)
  if (forbidding.length > 0) return { by: 'forbidden-call', assert: forbidding, rightTrait }

  const trait = tellingTrait(own, failing, rescued)
  return trait
    ? { by: 'trait', assert: [], trait, rightTrait }
    : { by: 'judge', assert: [], recorded, rescued: rescued[0] }
}

/** An assertion that asks for something also fails when the model lacks what it needs, which can hide a part that matters. */
export function failsWhenDerailed({ assert }: BadReplyTest): boolean {
  return !assert.every(isNegated)
}

/** Nothing if the judge has yet to see the trial. */
export function outcomeOfTrial(test: BadReplyTest, result: Result): Outcome | undefined {
  const { status, checks, firstReply: reply } = result
  // A model that does nothing at all meets any assertion that only forbids.
  const passing = failsWhenDerailed(test) ? 'right' : 'unclear'

  if (status === 'error') return 'error'
  if (test.by === 'reruns') return status === 'fail' ? 'bad' : passing
  // It was cut off or refused, so no assertion was tried.
  if (!reply || (status === 'fail' && !checks)) return 'other'
  if (test.by === 'judge') return checks && judgedOutcome(checks)

  const traits = traitsOf(reply)
  const byRightTrait = test.rightTrait && (traits.includes(test.rightTrait) ? 'right' : 'other')
  const isAnswer = reply.calls.length === 0

  if (test.by === 'answer' && isAnswer) return status === 'fail' ? 'bad' : passing
  if (test.by === 'forbidden-call' && status === 'fail') return 'bad'
  if (test.by === 'trait' && traits.includes(test.trait)) return 'bad'
  return byRightTrait || 'unclear'
}

/** The judge's checks: is it like the bad reply, and, if it was asked, like a rescued one? */
function judgedOutcome([isBad, isRight]: NonNullable<Result['checks']>): Outcome {
  if (!isBad || isBad.isError) return 'error'
  if (isBad.holds) return 'bad'
  if (!isRight || isRight.isError) return 'unclear'
  return isRight.holds ? 'right' : 'other'
}

export function describeTest(test: BadReplyTest): string {
  switch (test.by) {
    case 'reruns':
      return 'A rerun counts as bad if it fails your assertions.'
    case 'answer':
      return 'A reply counts as bad if it is an answer that fails your assertions.'
    case 'forbidden-call':
      return 'A reply counts as bad if it makes the call that your assertions forbid.'
    case 'trait':
      return `A reply counts as bad if it ${test.trait}, which tells the recorded reply from the rescued ones.`
    case 'judge':
      return 'A reply counts as bad if a model judges that it does the same as the recorded one.'
  }
}
