import type { RunSummary } from '../attach/control-messages'
import { rootOf } from '../experiments/command/command-outcome'
import { promptsRecordedIn } from '../experiments/command/command-prompts'
import type { CommandRun } from '../experiments/command/command-workbench'
import type { Grid } from '../experiments/grid'
import type { RecordedText } from '../formats/experiment-file'
import { groupBy } from '../lib/group-by'
import type { Database } from '../storage/database'
import { readLog } from '../storage/read-log'
import type { DatabaseResultStore } from '../storage/results'

/** The prompts of so many cases are read. */
const SAMPLES = 4

/** A run of `stepwell attach`, as far as it is stored. */
export async function readRun(db: Database, run: RunSummary | undefined): Promise<CommandRun> {
  const records = await db.sessions.bulkGet(run?.sessions.map(({ info }) => info.id) ?? [])
  const stored = run?.sessions.filter((_, place) => records[place]) ?? []
  const sessions = await Promise.all(
    stored.map(async ({ info }) => ({ info, log: await readLog(db, info.id) })),
  )
  const root = rootOf(sessions, '')
  const rootFirst = sessions.toSorted((a, b) => Number(b === root) - Number(a === root))

  return { values: run?.values ?? {}, logs: rootFirst.map(({ log }) => log) }
}

/** What a command sent in a few of its runs, each the newest of another case. One that went wrong is among them, since it may tell the most. */
export async function promptsOfRuns(
  { cells }: Grid,
  store: DatabaseResultStore,
): Promise<RecordedText[][]> {
  const runs = cells.flatMap(({ key, pairing }) => {
    const result = store.results.get(key)
    return result && result.steps > 0 ? { result, pairing } : []
  })
  const ofCases = [...groupBy(runs, ({ pairing }) => pairing.row).values()].flatMap(
    (ofCase) => ofCase.findLast(({ result }) => result.status === 'error') ?? ofCase.slice(-1),
  )
  const failed = ofCases.slice(SAMPLES - 1).find(({ result }) => result.status === 'error')
  const samples = failed ? [...ofCases.slice(0, SAMPLES - 1), failed] : ofCases.slice(0, SAMPLES)

  return Promise.all(
    samples.map(async ({ result: { key, others = [] }, pairing }) => {
      const logs = [store.logOf(key), ...others.map(({ id }) => store.logOf(key, id))]
      return promptsRecordedIn(await Promise.all(logs), pairing.variables)
    }),
  )
}
