import { isOutdated, type SharedMocks } from '../experiments/mocks'
import type { ResultPart } from '../formats/file-parts'
import { freeName } from '../lib/named-list'
import type { Database, SavedAgent, SavedExperiment, StoredResult } from './database'
import { identityOf, mocksOf } from './experiments'
import { placeInvestigation } from './investigations'
import { NewSessions } from './new-sessions'
import type { StagedLog, Staging } from './staging'

const RESULTS_A_READ = 500

/** All that an import holds, once it has been read. Everything in it goes by its id in the file. */
export interface StagedImport {
  readonly staging: Staging
  readonly agents: SavedAgent[]
  readonly experiments: SavedExperiment[]
  /** The experiment of each session that is a run or a start. */
  readonly runs: Map<string, string>
  /** The sessions of a backup that are here already, with their ids here. */
  readonly unchanged: Map<StagedLog, string>
}

export interface Added {
  /** The ids here of the file's sessions and experiments, whether or not they were here before. */
  readonly sessionIds: string[]
  readonly experimentIds: string[]
  /** What is new. */
  readonly counts: Record<'session' | 'agent' | 'experiment' | 'result', number> & {
    readonly investigation?: number
  }
  /** Results that were left out, because the file lacks their runs. */
  readonly resultsWithoutRuns: number
}

/** An experiment of the file, as it is here. */
interface Target {
  readonly id: string
  readonly isNew: boolean
  readonly mocks: SharedMocks
  readonly marked: SavedExperiment['marked']
}

/** Adds what is missing of an import. Call it in a transaction that has every table. */
export async function addImported(
  db: Database,
  staged: StagedImport,
  isBackup: boolean,
): Promise<Added> {
  const { staging, runs, unchanged } = staged
  const takenIds = new Set(await db.sessions.toCollection().primaryKeys())
  const sessions = new NewSessions(db, staging, takenIds, unchanged)
  const listed = staging.logs.filter(({ info, length }) => length > 0 && !runs.has(info.id))
  const fresh = listed.filter((log) => !unchanged.has(log))

  // The list is newest first, and should show a file's sessions in their order.
  const now = Date.now()
  for (const [place, log] of fresh.entries()) sessions.add(log, { addedAt: now - place })

  const agent = await addAgents(db, staged.agents)
  const targets = await addExperiments(db, staged, sessions, isBackup)
  const { added, withoutRuns } = await addResults(db, staging, sessions, targets)

  // A run that was cut off has no result, and may still have changed things outside.
  for (const log of staging.logs) {
    const target = targets.get(runs.get(log.info.id) ?? '')
    if (target?.isNew && log.length > 0) sessions.add(log, { experiment: target.id })
  }
  await sessions.store()

  const investigated = await placeInvestigations(db, [...targets.values()], sessions)
  const created = [...targets.values()].filter(({ isNew }) => isNew)
  const investigation = created.filter(({ marked }) => marked).length
  const experiment = created.length - investigation

  return {
    sessionIds: [...new Set([...listed.map((log) => sessions.idOf(log)), ...investigated])],
    experimentIds: Array.from(targets.values(), ({ id }) => id),
    counts: {
      ...{ session: fresh.length, agent, experiment },
      ...(investigation > 0 && { investigation }),
      result: added,
    },
    resultsWithoutRuns: withoutRuns,
  }
}

/** Gives the sessions that they stand beside. One that was here already stays where it is, if it can. */
async function placeInvestigations(
  db: Database,
  targets: readonly Target[],
  sessions: NewSessions,
): Promise<string[]> {
  const placed: string[] = []

  for (const { id, isNew, marked } of targets) {
    const old = (await db.experiments.get(id))?.marked
    if (!marked || !old) continue

    const wanted = [...(isNew ? [] : [old.session]), sessions.idHere(marked.session)]
    const session = await placeInvestigation(db, id, wanted)
    if (session) placed.push(session)
  }
  return placed
}

async function addAgents(db: Database, agents: readonly SavedAgent[]): Promise<number> {
  const here = await db.agents.toArray()
  const missing = agents.filter(({ file }) => !here.some((agent) => agent.file === file))

  for (const agent of missing) {
    const named = { ...agent, name: freeName(agent.name, here, ' ') }
    here.push(named)
    await db.agents.add(named)
  }
  return missing.length
}

/** An experiment joins one that runs and grades alike. If it has been edited here, it is added beside itself. */
async function addExperiments(
  db: Database,
  { experiments, staging }: StagedImport,
  sessions: NewSessions,
  isBackup: boolean,
): Promise<Map<string, Target>> {
  const identities = new Map<string, string>()
  const targets = new Map<string, Target>()
  if (experiments.length > 0)
    await db.experiments.each((old) => identities.set(old.id, identityOf(old)))

  for (const saved of experiments) {
    const identity = identityOf(saved)
    const isIdTaken = identities.has(saved.id)
    // Two experiments in a backup can be alike and still be two. A results file names none.
    const twins = isBackup && !isIdTaken ? [] : [saved.id, ...identities.keys()]
    const twin = twins.find((id) => identities.get(id) === identity)

    const target = {
      id: twin ?? (isIdTaken ? crypto.randomUUID() : saved.id),
      isNew: !twin,
      mocks: mocksOf(saved),
      marked: saved.marked,
    }
    const startLog = staging.byId.get(saved.start?.session ?? '')
    const isStartLost = saved.start && startLog?.length !== saved.start.length
    if (!twin && isStartLost) continue

    targets.set(saved.id, target)
    if (twin) continue

    const session = startLog && sessions.add(startLog, { experiment: target.id })
    const start = saved.start && session ? { ...saved.start, session } : undefined
    await db.experiments.add({ ...saved, id: target.id, start })
  }
  return targets
}

/** A result goes to the experiment that made it, together with its run. */
async function addResults(
  db: Database,
  staging: Staging,
  sessions: NewSessions,
  targets: ReadonlyMap<string, Target>,
): Promise<{ added: number; withoutRuns: number }> {
  const keys = await db.pendingResults.toCollection().primaryKeys()
  const counts = { added: 0, withoutRuns: 0 }

  for (let from = 0; from < keys.length; from += RESULTS_A_READ) {
    const parts = await db.pendingResults.bulkGet(keys.slice(from, from + RESULTS_A_READ))

    for (const part of parts.filter((part) => part !== undefined)) {
      const { type, replacesUnlessGradedBy, ...result } = part
      const target = targets.get(result.experiment)
      const experiment = target?.id
      const run = staging.byId.get(result.session)
      const old = experiment ? await db.results.get([experiment, result.key]) : undefined
      if (target && old && !givesWay(old, part, target)) continue

      if (experiment && run && run.length >= result.to) {
        const others = result.others?.flatMap(({ id, name }) => {
          const log = staging.byId.get(id)
          return log ? { id: sessions.add(log, { experiment }), name } : []
        })

        await db.results.put({
          ...result,
          ...(others && { others }),
          experiment,
          session: sessions.add(run, { experiment }),
        })
        counts.added++
      } else {
        counts.withoutRuns++
      }
    }
  }
  await db.pendingResults.clear()
  return counts
}

function givesWay(old: StoredResult, part: ResultPart, { mocks }: Target): boolean {
  const gradedBy = part.replacesUnlessGradedBy
  if (gradedBy === undefined) return false
  if (isOutdated(old, mocks)) return true

  return !old.overruled && (old.status === 'error' || old.gradedBy !== gradedBy)
}
