import type { Outlay } from '../../cause/outlay'
import { describeSearch } from '../../cause/search/estimate-search'
import { commandOf } from '../../experiments/command/command'
import { needsOf } from '../../experiments/running/needs'
import { Budget } from '../../experiments/running/pace'
import { commandLine } from '../../lib/command-line'
import { count } from '../../lib/numbers'
import type { Model } from '../../log/request'
import { describeModel } from '../../providers/apis'
import type { Environment } from '../../sandbox/environment'
import { assertNoBodySecret } from '../admit'
import { allowsTools, approveCommand, toolsRefused } from '../approvals'
import { assertSecrets } from '../environment'
import { print, visible } from '../printing'
import { UsageError } from '../usage-error'
import type { Plan } from './plan'

/** Says which models reruns will ask. Throws if a flag that they need is missing. */
export function checkNeeds({ grid }: Plan, environment: Environment): void {
  const { models, secrets, problem } = needsOf(grid)
  const recorded = grid.experiment.command ? undefined : grid.start && commandOf(grid.start)

  if (recorded)
    print(
      process.stderr,
      `Your agent is not started, and the recording answers its tools. To rerun the agent itself, add: -- ${visible(commandLine(recorded))}`,
    )
  if (problem)
    throw new UsageError(
      'The log does not say where to reach its model. Give that with --base-url and --model.',
    )

  assertSecrets(secrets, environment)
  assertNoBodySecret(grid.columns.map(({ agent }) => agent))
  for (const name of new Set(models.map(nameOf))) print(process.stderr, `Model: ${visible(name)}`)
}

function nameOf(model: Model): string {
  const { baseUrl } = model
  const place = baseUrl && URL.canParse(baseUrl) ? ` at ${new URL(baseUrl).origin}` : ''
  return describeModel(model) + place
}

export function announceCost(outlay: Outlay, { grid }: Plan): void {
  const { likely, most, each } = outlay
  const runs = Math.min(likely, most)
  const budget = new Budget(grid.experiment.cap)
  budget.spend(runs * each.tokens, Number.isNaN(each.cost) ? undefined : runs * each.cost)

  print(process.stderr, describeSearch(outlay))
  if (budget.reached)
    print(
      process.stderr,
      'The search is likely to reach its cap before it has an answer. Set that with --cap-cost or --cap-tokens.',
    )
}

/** Gives whether reruns may call the tools that can change things. Throws if the search may not be made. */
export async function askPermission({ grid, flags }: Plan, signal: AbortSignal): Promise<boolean> {
  const { approvals } = needsOf(grid)
  const asking = { flags, signal }

  await approveCommand(grid.experiment, `up to ${count(flags.maxRuns, 'time')}`, asking)

  const isApproved = await allowsTools(approvals, asking)
  if (approvals.length > 0 && !isApproved)
    throw toolsRefused(approvals, ', or --simulate to have the model make up their results')
  return isApproved
}
