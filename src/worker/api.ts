import { type ProxyMarked, proxy } from 'comlink'
import { liveQuery } from 'dexie'
import type { Agent } from '../agent/agent'
import { fold } from '../agent/fold'
import { searchStops } from '../debugger/condition'
import { type Edit, editEvents } from '../debugger/edits'
import type { PastStop } from '../debugger/history'
import type { AgentChange } from '../formats/agent-changes'
import { type AgentFile, agentIn, configure } from '../formats/agent-file'
import type { Grants } from '../formats/grants'
import { type Prefix, readLogFile } from '../formats/log-file'
import { isSubAgent } from '../formats/sub-agents'
import type { Draft } from '../log/events'
import type { Entry, Log } from '../log/log'
import type { ForkChanges } from '../rerun/fork'
import type { ReplayResult } from '../rerun/replay'
import { newLog, replayOptions } from '../runtime/open-agent'
import { redactEdit } from '../runtime/redact-edit'
import { Database, type SessionRecord } from '../storage/database'
import { listMarks, type Mark } from '../storage/marks'
import { addSession, attachmentOf, listSessions, mended } from '../storage/sessions'
import { markDeleted, subAgentsStartedBy, unmarkDeleted } from '../storage/sub-agents'
import type { AttachService } from './attach/attach-service'
import type { RemoteSession } from './attach/remote-session'
import type { CauseService } from './cause/cause-service'
import { EditorChecks } from './editor-checks'
import type { ExperimentService } from './experiment-service'
import type { ExportedFile, ExportOptions } from './exporter'
import type { Watcher } from './feed'
import { followSession } from './follow-session'
import { GrantedEnvironment } from './granted-environment'
import { Library } from './library'
import { holdForLife, isLocked } from './lock'
import { OpenSessions } from './open-sessions'
import { PURGE_AFTER_MS, purge } from './purge'
import type { Settings } from './settings-files'

export type { Diagnosis } from '../providers/connection-test'
export type { SavedAgent, SessionRecord, StoredResult } from '../storage/database'
export type { ExperimentChanges } from '../storage/experiments'
export type { ImportReport } from '../storage/import'
export type { Mark } from '../storage/marks'
export type { LinkState } from './attach/link'
export type { CauseService, StepComparison } from './cause/cause-service'
export type { FixService } from './cause/fix-service'
export type { ShownInvestigation, ShownRerun } from './cause/shown-investigation'
export type { ShownWhy } from './cause/why-service'
export type { CodeKind, CodeProblem } from './editor-checks'
export type { ExperimentService, ListedExperiment } from './experiment-service'
export type { ExportOptions } from './exporter'
export type { Saving, Update } from './feed'
export type { ExperimentUpdate } from './live-experiment'
export type { RunScope } from './open-experiments'
export type { AnswerRows, ShownExperiment, VersionScore } from './shown-experiment'

interface ForkOptions extends ForkChanges {
  readonly length: number
  readonly name: string
}

/** All that the page can ask of the worker. */
export class WorkerApi {
  readonly #db = new Database()
  readonly #environment = new GrantedEnvironment()
  readonly #open = new OpenSessions(this.#db, this.#environment)
  readonly checks = proxy(new EditorChecks(this.#environment))
  /** Lets the session on screen be exported when storage has gone. */
  #shown: SessionRecord | undefined
  #experimentService: Promise<ExperimentService & ProxyMarked> | undefined
  #attachService: Promise<AttachService & ProxyMarked> | undefined
  #causeService: Promise<CauseService & ProxyMarked> | undefined
  readonly library = proxy(new Library(this.#db))

  /** Loaded on first use, since a visit that runs no experiment needs none of it. */
  async experimentService(): Promise<ExperimentService & ProxyMarked> {
    this.#experimentService ??= import('./experiment-service').then(({ ExperimentService }) =>
      proxy(
        new ExperimentService(this.#db, this.#environment, this.#open, () => this.attachService()),
      ),
    )
    return this.#experimentService
  }

  async attachService(): Promise<AttachService & ProxyMarked> {
    this.#attachService ??= import('./attach/attach-service').then(({ AttachService }) =>
      proxy(new AttachService(this.#db)),
    )
    return this.#attachService
  }

  async causeService(): Promise<CauseService & ProxyMarked> {
    this.#causeService ??= import('./cause/cause-service').then(async ({ CauseService }) =>
      proxy(new CauseService(this.#db, this.#open, await this.experimentService())),
    )
    return this.#causeService
  }

  /** Tells of every place that has an investigation, so that a session with none loads no code for one. */
  watchMarks(watcher: (marks: Mark[]) => void): void {
    liveQuery(() => listMarks(this.#db)).subscribe((marks) => watcher(marks))
  }

  grant(grants: Grants): void {
    this.#environment.grants = grants
  }

  watchList(watcher: (sessions: SessionRecord[]) => void): Promise<void> {
    liveQuery(() => listSessions(this.#db)).subscribe((sessions) => watcher(sessions))
    return this.purge()
  }

  async watch(id: string, watcher: Watcher): Promise<SessionRecord> {
    const record = await this.#record(id)
    await this.#open.watch(id, watcher)
    if (record.attachment) (await this.attachService()).connect(record.attachment)
    this.#shown = record
    return record
  }

  /** Sends a session's log, and then what is stored of it later, without opening it. Gives a way to stop. */
  async follow(id: string, watcher: Watcher): Promise<() => void> {
    const following = new AbortController()

    await followSession(this.#db, id, watcher, following.signal)
    return proxy(() => following.abort())
  }

  takeOver(id: string): Promise<void> {
    return this.#open.takeOver(id)
  }

  /** The name of a lock that this worker holds for as long as it lives. */
  lifeline(): Promise<string> {
    return holdForLife()
  }

  /** The newest session, unless another tab has it open. */
  async latest(): Promise<string | undefined> {
    const records = await listSessions(this.#db)
    const newest = records.find((record) => !isSubAgent(record)) ?? records[0]
    if (!newest) return undefined

    const isElsewhere = !this.#open.get(newest.id) && (await isLocked(newest.id))
    return isElsewhere ? undefined : newest.id
  }

  create(agent: AgentFile): Promise<string> {
    return this.#add({ name: agent.name }, newLog(agent, Date.now()))
  }

  /** Adds a new session with the events of a log that comes with the app. */
  async createFrom(text: string): Promise<string> {
    const { info, log } = readLogFile(text)
    return this.#add({ name: info.name }, log)
  }

  async input(id: string, drafts: Draft[]): Promise<void> {
    const attached = !this.#open.get(id) && (await this.#attached(id))
    if (attached) return attached.input(drafts)

    this.#agent(id).input(...drafts)
  }

  /** Logs a note, also in a session that the page does not show, such as a sub-agent's. */
  async note(id: string, note: Draft<'note/set'>): Promise<void> {
    const attached = !this.#open.get(id) && (await this.#attached(id))
    if (attached) return attached.input([note])

    const refusal = 'That session is open in another tab, so write the note there.'
    await this.#open.borrow(id, refusal, ({ agent }) => agent.input(note))
  }

  /** How long a session's log is, or 0 if another tab runs it. */
  async lengthOf(id: string): Promise<number> {
    return this.#open.agent(id)?.log.length ?? (await this.#attached(id))?.length() ?? 0
  }

  /** The edit is checked here, against the stop that the agent really stands at. */
  async edit(id: string, given: Edit): Promise<void> {
    const attached = !this.#open.get(id) && (await this.#attached(id))
    if (attached) return attached.edit(given)

    const edit = await redactEdit(given, this.#agent(id).state, this.#environment)
    const agent = this.#agent(id)
    if (agent.running) throw new Error('Pause the agent before you edit.')
    agent.input(...editEvents(agent.state, edit))
  }

  /** Undoes one change to the agent of a session, whether or not the page shows it. */
  async undoChange(id: string, change: AgentChange): Promise<void> {
    const { undoing } = await import('../formats/agent-changes')
    await this.#record(id)

    const refusal = 'Nothing was undone, since that session is open in another tab.'
    await this.#open.borrow(id, refusal, ({ agent }) =>
      agent.input(configure(undoing(change, agentIn(agent.state.config)))),
    )
  }

  /** A fork with an edit is made whole or not at all. */
  async fork(id: string, { length, name, ...changes }: ForkOptions): Promise<string> {
    const { forkLog } = await import('../rerun/fork')
    const parent = await this.#open.log(id)
    const edit =
      changes.edit &&
      (await redactEdit(changes.edit, fold(parent.eventsIn(0, length), []), this.#environment))
    const log = forkLog(parent, length, Date.now(), { ...changes, edit })
    const base = this.#open.storedPrefix(id, Math.min(length, parent.length))
    const subAgents = await subAgentsStartedBy(this.#db, id, parent, length)
    const forked = await this.#add(
      { name, plainName: name, parent: { id, length }, subAgents },
      log,
      base,
    )

    this.#open.expect(forked, log)
    return forked
  }

  async search(id: string, condition: string): Promise<PastStop[]> {
    return searchStops(this.#environment.sandbox, condition, (await this.#open.log(id)).events)
  }

  /** A session's events as they are now, to compare with another's. */
  async read(id: string): Promise<Entry[]> {
    return (await this.#open.log(id)).entries()
  }

  async replay(id: string): Promise<ReplayResult> {
    const { replay } = await import('../rerun/replay')
    return replay(await this.#open.log(id), replayOptions(this.#environment))
  }

  /** Stores the replay as a session of its own, under the recording. */
  async replayChanged(
    id: string,
    agent: AgentFile,
    name: string,
  ): Promise<ReplayResult & { id: string }> {
    const { replayChanged } = await import('../rerun/replay')
    const { log, ...result } = await replayChanged(
      await this.#open.log(id),
      agent,
      replayOptions(this.#environment),
    )
    return { ...result, id: await this.#add({ name, parent: { id, length: 0 } }, log) }
  }

  async rename(id: string, name: string): Promise<void> {
    await this.#db.sessions.update(id, { name, plainName: undefined })
  }

  /** Does nothing once the user has named the fork, in any tab. */
  async nameFork(id: string, name: string): Promise<void> {
    await this.#db.sessions.update(id, (record) => {
      if (record.plainName !== undefined) Object.assign(record, { name })
    })
  }

  /** The tab that runs the session sees this in the database, and stops it. Gives the sub-agents that went too. */
  async remove(...ids: string[]): Promise<string[]> {
    const subAgents = await markDeleted(this.#db, ids, Date.now())

    setTimeout(() => this.purge(), PURGE_AFTER_MS + 1000)
    return subAgents
  }

  purge(): Promise<void> {
    return purge(this.#db)
  }

  async restore(...ids: string[]): Promise<void> {
    await unmarkDeleted(this.#db, ids)
  }

  async exportFile(id: string, options: ExportOptions): Promise<ExportedFile> {
    const { exportFile } = await import('./exporter')

    const record = await this.#record(id).catch((error: unknown) => {
      if (this.#shown?.id !== id) throw error
      return this.#shown
    })

    return exportFile(this.#db, this.#open, record, {
      ...options,
      keys: this.#environment.keys.list,
    })
  }

  assertKeyless(text: string): void {
    this.#environment.assertKeyless(text)
  }

  async importSettings(file: File): Promise<Settings | undefined> {
    return (await import('./settings-files')).importSettings(file, () => this.experimentService())
  }

  async #attached(id: string): Promise<RemoteSession | undefined> {
    const address = await attachmentOf(this.#db, id)
    return address ? (await this.attachService()).session(address, id) : undefined
  }

  #agent(id: string): Agent {
    const session = this.#open.get(id)
    if (session?.isDeleted) throw new Error('This session has been deleted. Fork it to go on.')
    if (session) return session.agent
    throw new Error('This session is open in another tab. Choose Take over, or fork it.')
  }

  async #add(info: Omit<SessionRecord, 'id'>, log: Log, base?: Prefix): Promise<string> {
    const id = crypto.randomUUID()
    const now = Date.now()

    await addSession(this.#db, { ...info, id, createdAt: now, addedAt: now }, log, base)
    return id
  }

  async #record(id: string): Promise<SessionRecord> {
    const record = await this.#db.sessions.get(id)
    if (record && record.deletedAt === undefined) return mended(record)
    throw new Error('That session is not in this browser. It may have been deleted.')
  }
}
