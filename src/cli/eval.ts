import { basename } from 'node:path'
import { baseOf, type Cell, type Grid, isBinding, planGrid } from '../experiments/grid'
import { replacing } from '../experiments/overlay'
import { writeCsv, writeJunit } from '../experiments/results/exports'
import { writeHtml } from '../experiments/results/html'
import { isMet, summarise } from '../experiments/results/report'
import { splitsOf } from '../experiments/results/splits'
import { estimate } from '../experiments/running/estimate'
import { needsOf } from '../experiments/running/needs'
import { runExperiment } from '../experiments/running/runner'
import { variantsOf } from '../experiments/versions'
import { countEdits } from '../experiments/workbench/from-session'
import { parseAgent, readAgentFile, withoutPresets } from '../formats/agent-file'
import type { Experiment } from '../formats/experiment-file'
import { count } from '../lib/numbers'
import { withOwnQuirks, withSettingsOf } from '../providers/model'
import { mcpClientsOf } from '../tools/mcp/clients'
import { admit, assertNoBodySecret } from './admit'
import { allowsTools, approveCommand, commandRunner, toolsRefused } from './approvals'
import { assertSecrets, environmentFrom } from './environment'
import { ExperimentFiles } from './eval-files'
import {
  assertFlagsFit,
  type ExperimentFlags,
  withConnectionFlags,
  withSimulateFlag,
} from './experiment-flags'
import { naming, readInput } from './files'
import { memoryStore } from './memory-store'
import { Outputs, stopOnSignals } from './outputs'
import { print, showProgress } from './printing'
import { warnOfEdits } from './progress'
import { describeResults } from './results-table'
import { UsageError } from './usage-error'

interface EvalOptions extends ExperimentFlags {
  readonly agent?: string
  readonly csv?: string
  readonly junit?: string
  readonly html?: string
  readonly shard?: { readonly index: number; readonly count: number }
}

export async function evaluate(path: string, options: EvalOptions): Promise<void> {
  const { grid, inputs } = load(path, options)
  const { secrets, approvals, models, problem } = needsOf(grid)
  const environment = environmentFrom(options)
  const stopping = new AbortController()

  assertFlagsFit(grid, options)
  if (problem) throw new UsageError(problem)
  assertSecrets(secrets, environment)
  assertNoBodySecret(grid.columns.map(({ agent, variant }) => [agent, variant.edits]))

  const asking = { flags: options, signal: stopping.signal }
  const isApproved = await allowsTools(approvals, asking)
  if (approvals.length > 0 && !isApproved) throw toolsRefused(approvals)

  const cells = inShard(grid, options.shard)
  const runCommand = commandRunner(grid.experiment, { flags: options, environment })
  await approveCommand(grid.experiment, count(cells.length, 'time'), asking)

  const outputs = new Outputs(inputs, stopping)
  const writeOut = outputs.open('--out', options.out)
  const writeTable = outputs.open('--csv', options.csv)
  const writeReport = outputs.open('--junit', options.junit)
  const writePage = outputs.open('--html', options.html)
  const store = memoryStore(grid.experiment, writeOut, () =>
    showProgress(`${store.results.size} of ${cells.length} runs`),
  )

  stopOnSignals(stopping)
  if (models.some(({ api }) => api === 'demo'))
    print(process.stderr, 'Model: Demo model (scripted)')
  warnOfEdits(countEdits(grid))
  const { text, basis } = await estimate(grid, store.results, { cells })
  print(process.stderr, basis ? `${text} ${basis}` : text)

  const stopped = await runExperiment(grid, {
    environment,
    store,
    cells,
    stopping,
    isApproved,
    runCommand,
  }).finally(() => mcpClientsOf(environment).close())
  const rows = new Set(cells.map(({ pairing }) => pairing))
  const summaries = summarise(grid, store.results).map((summary) => ({
    ...summary,
    scores: summary.scores.filter(({ pairing }) => rows.has(pairing)),
  }))
  // An ablation is meant to break things.
  const binding = summaries.filter(({ column }) => isBinding(column))

  const name = grid.experiment.name ?? basename(path)

  store.close()
  writeTable?.([writeCsv(grid, store.results)])
  writeReport?.([writeJunit(name, binding)])
  writePage?.(writeHtml(name, grid, summaries))

  showProgress('')
  if (stopped) print(process.stderr, stopped)
  print(process.stdout, describeResults(summaries, splitsOf(grid.experiment, summaries)))
  process.exitCode = !stopped && binding.every(({ scores }) => scores.every(isMet)) ? 0 : 1
  outputs.assertWritten()
}

/** The flags go over the experiment's agent, and its variants over that. */
function load(path: string, flags: EvalOptions): { grid: Grid; inputs: string[] } {
  const files = new ExperimentFiles(path, flags)
  const written = files.experiment()
  const chosen = withAgentFile(written, flags.agent)
  const file = admit(files.filled(chosen), flags)
  // A reset would undo the work of any other run that is under way.
  const paced = flags.reset === undefined ? file : { ...file, concurrency: 1 }
  const experiment = withConnectionFlags(withSimulateFlag(paced, flags), path, flags)

  return {
    grid: naming(path, () => planGrid(experiment)),
    inputs: flags.agent === undefined ? files.paths : [...files.paths, flags.agent],
  }
}

/** As in a replay, an agent file that names no model gives its settings to the one that it finds. */
function withAgentFile(experiment: Experiment, path: string | undefined): Experiment {
  if (path === undefined) return experiment
  if (experiment.command)
    throw new UsageError('--agent cannot apply to an experiment with a "command".')
  if (variantsOf(experiment).every(({ version }) => version !== undefined))
    throw new UsageError(
      'Every variant keeps to a "version", so none would run the agent of --agent.',
    )

  const { history, model, ...settings } = withoutPresets(readInput(path, readAgentFile))
  const recorded = baseOf({ start: experiment.start, agent: {} })
  const found = parseAgent({ model: baseOf(experiment).model }).model
  const used = model.api === 'demo' ? withOwnQuirks(withSettingsOf(model, found)) : model

  return { ...experiment, agent: replacing(recorded, { ...settings, model: used }) }
}

/** A case's repeats stay together, so that each shard can say whether its cases pass. */
function inShard({ cells, rows }: Grid, shard: EvalOptions['shard']): readonly Cell[] {
  if (!shard) return cells

  const pairings = rows.flat()
  const isMine = (place: number): boolean =>
    Math.floor((place * shard.count) / pairings.length) === shard.index - 1
  const own = new Set(pairings.filter((_, place) => isMine(place)))
  return cells.filter(({ pairing }) => own.has(pairing))
}
