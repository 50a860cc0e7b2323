import type { RunSessions } from '../experiments/command/command-cell'
import { type Grid, layOutGrid } from '../experiments/grid'
import { rerunStartOf } from '../experiments/reruns/recording'
import { recordOf } from '../experiments/results/exports'
import { describeRerun, describeRun } from '../experiments/results/wording'
import { withNamedVersions } from '../experiments/versions'
import type { Experiment } from '../formats/experiment-file'
import { type FilePart, partsOf } from '../formats/file-parts'
import { type LogFile, readLogs } from '../formats/log-file'
import { readRecords } from '../formats/records'
import { resultSchema } from '../formats/result'
import {
  keptOfStart,
  type RecordedRun,
  type ResultsFile,
  ResultsWriter,
  readRunLog,
} from '../formats/results-file'
import { count } from '../lib/numbers'
import { type Entry, Log } from '../log/log'
import type { Database, SavedExperiment, StoredResult } from './database'
import { prefixOfStart, toSaved } from './experiments'
import { readLog, readOn } from './read-log'

/** A results file, in pieces. It holds one run's log at a time. */
export async function* writeResults(
  db: Database,
  grid: Grid,
  results: ReadonlyMap<string, StoredResult>,
): AsyncGenerator<string> {
  const writer = new ResultsWriter(withNamedVersions(grid.experiment))

  for (const cell of grid.cells) {
    const stored = results.get(cell.key)
    if (!stored) continue

    const { experiment, session, ...result } = stored
    const logged = result.others
      ? await readSessions(db, stored)
      : await readOwnEntries(db, stored, keptOfStart(result, grid.start?.length))
    yield* writer.run(recordOf(cell, result, logged))
  }
  yield* writer.end()
}

async function readOwnEntries(
  db: Database,
  { session, to }: StoredResult,
  from: number,
): Promise<Entry[]> {
  const log = new Log([], from)
  await readOn(db, session, log)
  return log.entries(0, to)
}

async function readSessions(db: Database, result: StoredResult): Promise<RunSessions> {
  const read = async (id: string, to?: number): Promise<LogFile> => ({
    info: (await db.sessions.get(id)) ?? { id },
    log: new Log((await readLog(db, id)).entries(0, to)),
  })

  return {
    root: await read(result.session, result.to),
    others: await Promise.all((result.others ?? []).map(({ id }) => read(id))),
  }
}

/** A results file as the parts of an import: its experiment, and each run with its result. */
export async function* partsOfResults({ experiment, runs }: ResultsFile): AsyncGenerator<FilePart> {
  const byKey = new Map(layOutGrid(experiment).cells.map((cell) => [cell.key, cell]))
  const { saved, log: start } = toSaved(experiment)
  const prefix = prefixOfStart(saved)

  yield { type: 'backup/experiment', ...saved, marked: experiment.marked }
  if (prefix && start) yield* partsOf({ info: { id: prefix.id }, log: start })

  let strays = 0

  for await (const run of runs) {
    if (typeof run === 'string') {
      yield { type: 'warning', text: run }
      break
    }

    const cell = byKey.get(run.key)
    // An investigation's runs are chosen as it goes, so its grid has none of them.
    if (!cell && !experiment.marked) strays++

    const name = cell ? describeRun(cell) : nameOfStray(run, experiment)
    const session =
      run.otherLogs === undefined
        ? yield* partsOfRun(run, name, saved)
        : yield* partsOfCommandRun(run, name, saved)

    yield {
      type: 'backup/result',
      ...resultSchema.parse(run),
      status: run.gradedAs ?? run.status,
      experiment: saved.id,
      session,
      replacesUnlessGradedBy: cell?.pairing.gradedBy,
    }
  }

  const text = `Kept but not shown: ${count(strays, 'run')} that the experiment, as it reads now, would not make.`
  if (strays > 0) yield { type: 'warning', text }
}

function nameOfStray({ fromStep, repeat }: RecordedRun, experiment: Experiment): string {
  const rerun = rerunStartOf({ ...experiment, fromStep })
  return rerun ? `${describeRerun(rerun)}, run ${repeat}` : 'Run'
}

/** Returns the id of the run's session. */
function* partsOfRun(
  run: RecordedRun,
  name: string,
  saved: SavedExperiment,
): Generator<FilePart, string> {
  const session = crypto.randomUUID()
  const prefix = prefixOfStart(saved)
  const kept = keptOfStart(run, prefix?.length)
  const entries = readRunLog(run.log, kept).entries()
  const base = entries[0]?.seq === 0 ? undefined : prefix && { ...prefix, length: kept }

  yield { type: 'backup/run', session, experiment: saved.id }
  yield { type: 'session', info: { id: session, name, createdAt: Date.now() }, base }
  yield { type: 'entries', entries }
  return session
}

/** A command's sessions keep their ids, by which they name each other. Returns that of the root. */
function* partsOfCommandRun(
  run: RecordedRun,
  name: string,
  saved: SavedExperiment,
): Generator<FilePart, string> {
  const sessions = readLogs(readRecords(run.log + run.otherLogs))

  for (const [place, { info, log }] of sessions.entries()) {
    yield { type: 'backup/run', session: info.id, experiment: saved.id }
    yield* partsOf({ info: place === 0 ? { ...info, name } : info, log })
  }
  return sessions[0]?.info.id ?? ''
}
