import { type Grid, layOutGrid } from '../../experiments/grid'
import type { Experiment, Suggestion, Suggestions, Variant } from '../../formats/experiment-file'
import type { Result } from '../../formats/result'
import type { Model } from '../../log/request'
import { describeModel } from '../../providers/apis'
import type { Trials } from '../trials'
import { subjectFor, type Target } from './evidence'
import { fixesOf } from './findings'
import { baselineFor, dueCells, storedMeasurement } from './measurement'
import { propose } from './proposer'
import { variantWith } from './texts'

const SCRIPTED_AT_ONCE = 16

/** What the user can ask for. */
export type FixRequest =
  /** Without a `proposer`, the judge's model is asked. */
  | { readonly kind: 'suggest'; readonly target: Target; readonly proposer?: Model | undefined }
  /** Finishes the runs that were cancelled or cut short. */
  | { readonly kind: 'resume' }
  /** Doubles the runs. */
  | { readonly kind: 'extend' }

interface Work {
  readonly trials: Trials
  /** Stores the experiment's `suggestions`. It is called before they are measured. */
  readonly save: (suggestions: Suggestions) => Promise<void>
}

/** Proposes edits if that is asked for, and measures them. Throws why it stopped early, or found no edit. */
export async function runFixRequest(
  experiment: Experiment,
  request: FixRequest,
  work: Work,
): Promise<void> {
  const { trials, save } = work
  const { results } = trials.store
  const suggestions =
    request.kind === 'suggest'
      ? await proposeRound(experiment, request, work)
      : storedFor(experiment, request.kind, results)
  await save(suggestions)

  const measurement = storedMeasurement(experiment, suggestions)
  const { grid } = measurement
  const unapproved = grid.cells.filter(({ key }) => results.get(key)?.awaitsApproval)

  if (isScripted(grid)) trials.shared.pace.limit.concurrency = SCRIPTED_AT_ONCE
  await trials.run(grid, [...new Set([...unapproved, ...dueCells(measurement, results)])])
}

/** Whether these are an investigation's reruns on the demo model, which has no server to spare. */
function isScripted({ experiment, columns }: Grid): boolean {
  const isDemo = columns.every(({ agent }) => agent.model.api === 'demo')
  return isDemo && experiment.marked !== undefined && !experiment.command
}

/** The stored suggestions, as they are to be measured. An extension that is not due, as after a second click, only resumes. */
export function storedFor(
  experiment: Experiment,
  kind: 'resume' | 'extend',
  results: ReadonlyMap<string, Result>,
): Suggestions {
  const { suggestions } = experiment
  if (!suggestions?.edits.length) throw new Error('There are no suggestions to measure.')

  const isExtended = kind === 'extend' && fixesOf(experiment, results)?.canExtend
  return isExtended ? { ...suggestions, extensions: suggestions.extensions + 1 } : suggestions
}

export function defaultProposer(experiment: Experiment): Model {
  return layOutGrid({ ...experiment, cases: [], repeats: 1 }).judge
}

async function proposeRound(
  experiment: Experiment,
  { target, proposer: model = defaultProposer(experiment) }: FixRequest & { kind: 'suggest' },
  { trials, save }: Work,
): Promise<Suggestions> {
  const { place, evidence } = await subjectFor(experiment, target, trials.store)
  const baseline = baselineFor(experiment, place)
  const variantFor = (edit: Suggestion): Variant =>
    variantWith(baseline, baseline.variants[0], edit)

  const proposal = await propose({ model, evidence, check: variantFor }, trials.shared)
  const last = experiment.suggestions
  const proposed = {
    ...place,
    round: (last?.round ?? 0) + 1,
    proposer: describeModel(model),
    spend: [...(last?.spend ?? []), ...proposal.spend],
    extensions: 0,
    edits: proposal.edits.map((edit) => ({ ...edit, variant: variantFor(edit) })),
  }
  if (!proposal.problem) return proposed

  // The last round stays, and what this one took still counts toward the cap.
  await save({ ...(last ?? proposed), spend: proposed.spend })
  throw new Error(proposal.problem)
}
