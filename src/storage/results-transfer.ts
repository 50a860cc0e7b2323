import { recordOf } from '../experiments/exports'
import { type Grid, layOutGrid } from '../experiments/grid'
import { describeRun } from '../experiments/wording'
import { type FilePart, partsOf } from '../formats/file-parts'
import { resultSchema } from '../formats/result'
import { type ResultsFile, ResultsWriter, readRunLog } from '../formats/results-file'
import { count } from '../lib/numbers'
import { Log } from '../log/log'
import type { Database, StoredResult } from './database'
import { prefixOfStart, toSaved } from './experiments'
import { readOn } from './read-log'

/** A results file, in pieces. It holds one run's log at a time. */
export async function* writeResults(
  db: Database,
  grid: Grid,
  results: ReadonlyMap<string, StoredResult>,
): AsyncGenerator<string> {
  const writer = new ResultsWriter(grid.experiment)

  for (const cell of grid.cells) {
    const stored = results.get(cell.key)
    if (!stored) continue

    const { experiment, session, ...result } = stored
    const log = new Log([], grid.start?.length)
    await readOn(db, session, log)
    yield* writer.run(recordOf(cell, result, log.entries(0, result.to)))
  }
  yield* writer.end()
}

/** A results file as the parts of an import: its experiment, and each run with its result. */
export async function* partsOfResults({ experiment, runs }: ResultsFile): AsyncGenerator<FilePart> {
  const byKey = new Map(layOutGrid(experiment).cells.map((cell) => [cell.key, cell]))
  const { saved, log: start } = toSaved(experiment)
  const prefix = prefixOfStart(saved)

  yield { type: 'backup/experiment', ...saved }
  if (prefix && start) yield* partsOf({ info: { id: prefix.id }, log: start })

  let strays = 0

  for await (const run of runs) {
    if (typeof run === 'string') {
      yield { type: 'warning', text: run }
      break
    }

    const cell = byKey.get(run.key)
    if (!cell) strays++

    const session = crypto.randomUUID()
    const entries = readRunLog(run.log, start?.length ?? 0).entries()
    const base = entries[0]?.seq === 0 ? undefined : prefix

    yield { type: 'backup/run', session, experiment: saved.id }
    yield {
      type: 'session',
      info: { id: session, name: cell ? describeRun(cell) : 'Run', createdAt: Date.now() },
      base,
    }
    yield { type: 'entries', entries }
    yield {
      type: 'backup/result',
      ...resultSchema.parse(run),
      experiment: saved.id,
      session,
      replacesUnlessGradedBy: cell?.pairing.gradedBy,
    }
  }

  const text = `Kept but not shown: ${count(strays, 'run')} that the experiment, as it reads now, would not make.`
  if (strays > 0) yield { type: 'warning', text }
}
