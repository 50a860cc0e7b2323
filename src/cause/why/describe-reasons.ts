import type { Experiment } from '../../formats/experiment-file'
import { head } from '../../lib/shorten'
import type { Results } from '../search/stored'
import { type Effect, type Reasons, reasonsOf } from './reasons'
import type { Evidence } from './sequential-tests'

const QUOTED_CHARS = 600

const EFFECTS: Record<Effect, string> = {
  rescues: 'the model mostly does the right thing',
  unclear: 'the model does something else, which may or may not be right',
  derails: 'the model does not do the right thing either, so it may just need it for the task',
}

export function describeEffect(effect: Effect, members: number): string {
  return members > 1
    ? `Any one of these is enough. Without all of them, ${EFFECTS[effect].replace(' it for', ' them for')}.`
    : `Without it, ${EFFECTS[effect]}.`
}

export function describeEvidence({ with: kept, without }: Evidence): string {
  return `${kept.bad} of ${kept.runs} bad with it, ${without.bad} of ${without.runs} without`
}

/** What there is to say besides the marked parts, once the trials are over. */
export function describeEnding({ ending, found, baseline }: Reasons): string | undefined {
  switch (ending) {
    case 'empty':
      return 'There is nothing here that could be left out.'
    case 'rare':
      return `With everything in place, only ${baseline?.bad} of ${baseline?.runs} tries were bad. That is too rare to tell what it depends on.`
    case 'diffuse':
      return `The mistake ${found.length > 0 ? 'also ' : ''}stops when much is left out at once, but no ${found.length > 0 ? 'other ' : ''}part or small group of parts accounts for that.`
    case 'unsure':
      return `Why cannot tell whether any ${found.length > 0 ? 'other ' : ''}part matters: the replies vary too much, or too many requests failed.`
    case 'complete':
      return found.length > 0
        ? undefined
        : 'No part was found without which the mistake stops. It may be a habit of the model, lie in the task itself, or come from something that the prompt does not say.'
    default:
      return undefined
  }
}

/** What Why has found, for a model to read. There is a text for each reason. */
export function describeReasons(experiment: Experiment, results: Results): string[] {
  return (reasonsOf(experiment, results)?.found ?? []).map(({ effect, members }) => {
    const lines = members.map(
      ({ part, ...evidence }) =>
        `${part.label} (${describeEvidence(evidence)}): ${head(part.text, QUOTED_CHARS)}`,
    )
    return [...lines, describeEffect(effect, members.length)].join('\n')
  })
}
