import { basename } from 'node:path'
import type { RunSessions } from '../experiments/command/command-cell'
import { baseOf, type Cell, type Grid, isBinding, planGrid } from '../experiments/grid'
import { replacing } from '../experiments/overlay'
import { recordOf, writeCsv, writeJunit } from '../experiments/results/exports'
import { writeHtml } from '../experiments/results/html'
import { isMet, summarise } from '../experiments/results/report'
import { splitsOf } from '../experiments/results/splits'
import { estimate } from '../experiments/running/estimate'
import type { ResultStore } from '../experiments/running/finish-cell'
import { needsOf } from '../experiments/running/needs'
import { runExperiment } from '../experiments/running/runner'
import { variantsOf } from '../experiments/versions'
import { countEdits } from '../experiments/workbench/from-session'
import { parseAgent, readAgentFile, withoutPresets } from '../formats/agent-file'
import type { Experiment } from '../formats/experiment-file'
import type { Result } from '../formats/result'
import { ResultsWriter } from '../formats/results-file'
import type { Log } from '../log/log'
import { withOwnQuirks, withSettingsOf } from '../providers/model'
import { mcpClientsOf } from '../tools/mcp/clients'
import { admit, assertNoBodySecret } from './admit'
import { confirm } from './ask-user'
import { withFlags } from './connection'
import { type AccessFlags, assertSecrets, environmentFrom } from './environment'
import { approveCommand, assertFlagsFit, type CommandFlags, withJudgeFlags } from './eval-command'
import { ExperimentFiles } from './eval-files'
import { naming, readInput } from './files'
import { Outputs, stopOnSignals } from './outputs'
import { print, showProgress } from './printing'
import { warnOfEdits } from './progress'
import { describeResults } from './results-table'
import { UsageError } from './usage-error'

interface EvalOptions extends AccessFlags, CommandFlags {
  readonly out?: string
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

  const isApproved =
    options.yes ||
    (approvals.length > 0 &&
      (await confirm(`Let every run call ${approvals.join(', ')}?`, stopping.signal)))
  if (approvals.length > 0 && !isApproved)
    throw new UsageError(
      `Every run may call ${approvals.join(', ')}, which can change things outside. Pass --yes to allow that.`,
    )

  const cells = inShard(grid, options.shard)
  const runCommand = await approveCommand(grid.experiment, {
    flags: options,
    runs: cells.length,
    environment,
    signal: stopping.signal,
  })

  const outputs = new Outputs(inputs, stopping)
  const writeOut = outputs.open('--out', options.out)
  const writeTable = outputs.open('--csv', options.csv)
  const writeReport = outputs.open('--junit', options.junit)
  const writePage = outputs.open('--html', options.html)
  const writer = new ResultsWriter(grid.experiment)
  const store = memoryStore(cells.length, (cell, result, log, sessions) =>
    writeOut?.(
      writer.run(recordOf(cell, result, sessions ?? log.entries(grid.start?.length ?? 0))),
    ),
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

  writeOut?.(writer.end())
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
  const chosen = written.command ? written : withAgentFile(written, flags.agent)
  const file = admit(files.filled(chosen), flags)
  const experiment = file.command
    ? admit(withJudgeFlags(file, path, flags), flags)
    : withModelFlags(file, path, flags)

  return {
    grid: naming(path, () => planGrid(experiment)),
    inputs: flags.agent === undefined ? files.paths : [...files.paths, flags.agent],
  }
}

function withModelFlags(file: Experiment, path: string, flags: EvalOptions): Experiment {
  const { model } = naming(path, () => parseAgent(baseOf(file)))
  const flagged = admit(withFlags(model, flags), flags)

  return flagged === model
    ? file
    : { ...file, agent: { ...file.agent, model: withOwnQuirks(flagged) } }
}

/** As in a replay, an agent file that names no model gives its settings to the one that it finds. */
function withAgentFile(experiment: Experiment, path: string | undefined): Experiment {
  if (path === undefined) return experiment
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

/** Keeps the results, and hands each run's log to `record` in place of keeping it. */
function memoryStore(
  total: number,
  record: (cell: Cell, result: Result, log: Log, sessions?: RunSessions) => void,
): ResultStore {
  const results = new Map<string, Result>()

  return {
    results,
    keep: async () => {},
    logOf: () => Promise.reject(new Error('The command line keeps no earlier runs.')),

    async put(cell, result, log, sessions) {
      results.set(cell.key, result)
      if (log) record(cell, result, log, sessions)
      showProgress(`${results.size} of ${total} runs`)
    },
  }
}
