import type { Cause } from '../../cause/search/cause'
import { estimateSearch } from '../../cause/search/estimate-search'
import { findCause } from '../../cause/search/find-cause'
import { recordingSlot } from '../../cause/search/stored'
import { Trials } from '../../cause/trials'
import type { ResultStore } from '../../experiments/running/finish-cell'
import { Budget } from '../../experiments/running/pace'
import type { Environment } from '../../sandbox/environment'
import { mcpClientsOf } from '../../tools/mcp/clients'
import { commandRunner } from '../approvals'
import { environmentFrom } from '../environment'
import { memoryStore } from '../memory-store'
import { Outputs, stopOnSignals } from '../outputs'
import { print, showProgress } from '../printing'
import { describeFindings, findingsAsJson } from './findings'
import { announceCost, askPermission, checkNeeds } from './permission'
import { type BisectFlags, type Plan, planSearch } from './plan'

interface Setting {
  readonly environment: Environment
  readonly store: ResultStore
  readonly stopping: AbortController
  readonly budget: Budget
  /** Called once nothing can refuse the search any more. */
  readonly onAllowed: () => void
}

/** Finds the step that made a run fail. `words` are the command that starts the user's own agent, if any. */
export async function bisect(path: string, words: string[], given: BisectFlags): Promise<void> {
  const environment = environmentFrom(given)
  const plan = await planSearch(path, words, given)
  const stopping = new AbortController()
  const outputs = new Outputs([path], stopping)
  const writeOut = outputs.open('--out', given.out)

  // A search that is refused must not empty the file of an earlier one.
  const unwritten: Iterable<string>[] = []
  let write = (pieces: Iterable<string>): unknown => unwritten.push(pieces)
  const onAllowed = (): void => {
    write = (pieces) => writeOut?.(pieces)
    for (const pieces of unwritten.splice(0)) write(pieces)
  }

  const store = memoryStore(plan.grid.experiment, writeOut && ((pieces) => write(pieces)), () =>
    showProgress(`${store.results.size - 1} of at most ${given.maxRuns} reruns`),
  )

  const budget = new Budget(plan.grid.experiment.cap)
  const setting = { environment, store, stopping, budget, onAllowed }

  stopOnSignals(stopping)
  const cause = await search(plan, setting).finally(() => {
    showProgress('')
    return mcpClientsOf(environment).close()
  })

  onAllowed()
  store.close()

  if (given.json) console.log(JSON.stringify(findingsAsJson(cause, budget), null, 2))
  else print(process.stdout, describeFindings(cause, budget, plan))

  process.exitCode = cause.verdict === 'unsure' ? 1 : 0
  outputs.assertWritten()
}

/** The recording is graded first, since a log that passes needs no model and no permission. */
async function search(plan: Plan, { onAllowed, budget, ...setting }: Setting): Promise<Cause> {
  const { grid, flags, sessions, command } = plan
  const { environment, store, stopping } = setting
  const { experiment } = grid
  const { maxRuns } = flags
  const runCommand = commandRunner({ ...experiment, command }, { flags, environment, sessions })

  const grading = new Trials(experiment, { ...setting, isApproved: false }, budget)
  const graded = await findCause(experiment, grading, { maxRuns: 0 })
  if (graded.lastStep === undefined) return graded

  showProgress('')
  const { reason } = store.results.get(recordingSlot(experiment).cell.key) ?? {}
  print(process.stderr, `The run fails: ${reason}`)

  checkNeeds(plan, environment)
  announceCost(await estimateSearch(experiment, store.results, { maxRuns }), plan)
  const isApproved = await askPermission(plan, stopping.signal)

  onAllowed()
  const trials = new Trials(experiment, { ...setting, isApproved, runCommand }, budget)
  return findCause(experiment, trials, { maxRuns })
}
