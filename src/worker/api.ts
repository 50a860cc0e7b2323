import { type ProxyMarked, proxy } from 'comlink'
import { liveQuery } from 'dexie'
import type { Agent } from '../agent/agent'
import { cancel } from '../agent/inbox'
import { searchStops } from '../debugger/condition'
import { type Edit, editEvent } from '../debugger/edits'
import { forkLog } from '../debugger/fork'
import type { PastStop } from '../debugger/history'
import { type ReplayResult, replay, replayChanged } from '../debugger/replay'
import { type AgentFile, parseAgent } from '../formats/agent-file'
import { looksLikeExperiment, parseExperiment } from '../formats/experiment-file'
import { checkFileSize } from '../formats/file-error'
import type { Grants } from '../formats/grants'
import { readJson } from '../formats/json-file'
import { looksLikeLog, readLogFile, type SessionInfo, writeLog } from '../formats/log-file'
import { looksLikeResults } from '../formats/results-file'
import type { Draft } from '../log/events'
import type { Entry, Log } from '../log/log'
import { newLog, replayOptions } from '../runtime/open-agent'
import { Database, type SessionRecord } from '../storage/database'
import { addSession, listSessions, purgeDeleted } from '../storage/sessions'
import { Granted } from './grants'
import type { Lab } from './lab'
import { Library } from './library'
import type { Watcher } from './live-session'
import { isLocked } from './lock'
import { OpenSessions } from './open-sessions'
import { Workbench } from './workbench'

export type { Diagnosis } from '../providers/connection-test'
export type { SavedAgent, SessionRecord, StoredResult } from '../storage/database'
export type { Lab, LabUpdate, ListedExperiment } from './lab'
export type { Saving, Update } from './live-session'
export type { CodeProblem } from './workbench'

/** Longer than the page offers to undo a deletion. */
const PURGE_AFTER_MS = 60_000

interface ForkOptions {
  readonly length: number
  readonly name: string
  readonly edit?: Edit
}

type Imported =
  | { readonly kind: 'log'; readonly id: string; readonly warning?: string }
  | { readonly kind: 'experiment'; readonly id: string; readonly added?: number }
  | { readonly kind: 'agent'; readonly agent: AgentFile }

/** All that the page can ask of the worker. */
export class WorkerApi {
  readonly #db = new Database()
  readonly #around = new Granted()
  readonly #open = new OpenSessions(this.#db, this.#around)
  readonly workbench = proxy(new Workbench(this.#around))
  #lab: Promise<Lab & ProxyMarked> | undefined
  readonly library = proxy(new Library(this.#db))

  /** Loaded on first use, since a visit that runs no experiment needs none of it. */
  async lab(): Promise<Lab & ProxyMarked> {
    this.#lab ??= import('./lab').then(({ Lab }) =>
      proxy(new Lab(this.#db, this.#around, this.#open)),
    )
    return this.#lab
  }

  grant(grants: Grants): void {
    this.#around.grants = grants
  }

  watchList(watcher: (sessions: SessionRecord[]) => void): Promise<void> {
    liveQuery(() => listSessions(this.#db)).subscribe((sessions) => watcher(sessions))
    return this.#purge()
  }

  async watch(id: string, watcher: Watcher): Promise<SessionRecord> {
    const record = await this.#record(id)
    await this.#open.watch(id, watcher)
    return record
  }

  /** The newest session, unless another tab has it open. */
  async latest(): Promise<string | undefined> {
    const [newest] = await listSessions(this.#db)
    return newest && !(await isLocked(newest.id)) ? newest.id : undefined
  }

  create(agent: AgentFile): Promise<string> {
    return this.#add({ name: agent.name }, newLog(agent, Date.now()))
  }

  input(id: string, drafts: Draft[]): void {
    this.#agent(id).input(...drafts)
  }

  /** The edit is checked here, against the stop that the agent really stands at. */
  edit(id: string, edit: Edit): void {
    const agent = this.#agent(id)
    if (agent.running) throw new Error('Pause the agent before you edit.')
    agent.input(editEvent(agent.state, edit))
  }

  /** A fork with an edit is made whole or not at all. */
  async fork(id: string, { length, name, edit }: ForkOptions): Promise<string> {
    const log = forkLog(await this.#open.log(id), length, Date.now(), edit)
    return this.#add({ name, parent: { id, length } }, log)
  }

  async search(id: string, condition: string): Promise<PastStop[]> {
    return searchStops(this.#around.sandbox, condition, (await this.#open.log(id)).events)
  }

  /** A session's events as they are now, to compare with another's. */
  async read(id: string): Promise<Entry[]> {
    return (await this.#open.log(id)).entries()
  }

  async replay(id: string): Promise<ReplayResult> {
    return replay(await this.#open.log(id), replayOptions(this.#around))
  }

  /** Stores the replay as a session of its own, under the recording. */
  async replayChanged(
    id: string,
    agent: AgentFile,
    name: string,
  ): Promise<ReplayResult & { id: string }> {
    const { log, ...result } = await replayChanged(
      await this.#open.log(id),
      agent,
      replayOptions(this.#around),
    )
    return { ...result, id: await this.#add({ name, parent: { id, length: 0 } }, log) }
  }

  async rename(id: string, name: string): Promise<void> {
    await this.#db.sessions.update(id, { name })
  }

  async remove(id: string): Promise<void> {
    const agent = this.#open.agent(id)
    if (agent?.running) agent.input(cancel('Stopped by deleting the session.', { keepInbox: true }))

    await this.#db.sessions.update(id, { deletedAt: Date.now() })
    setTimeout(() => this.#purge(), PURGE_AFTER_MS + 1000)
  }

  async restore(id: string): Promise<void> {
    await this.#db.sessions.update(id, { deletedAt: undefined })
  }

  async exportLog(id: string): Promise<Blob> {
    const [record, log] = await Promise.all([this.#record(id), this.#open.log(id)])
    return new Blob(writeLog(record, log), { type: 'application/jsonl' })
  }

  async importFile(file: File): Promise<Imported> {
    checkFileSize(file.size)
    const text = await file.text()
    if (!looksLikeLog(text)) return this.#importJson(readJson(text))

    // A session that is here already may have moved on since, so the import goes beside it.
    const { info, log, warning } = readLogFile(text)
    const id = (await this.#db.sessions.get(info.id)) ? crypto.randomUUID() : info.id
    await addSession(this.#db, { ...info, id }, log)
    return { kind: 'log', id, warning }
  }

  async #importJson(json: unknown): Promise<Imported> {
    if (looksLikeResults(json))
      return { kind: 'experiment', ...(await (await this.lab()).importResults(json)) }
    if (looksLikeExperiment(json))
      return { kind: 'experiment', id: await (await this.lab()).add(parseExperiment(json)) }
    return { kind: 'agent', agent: parseAgent(json) }
  }

  #agent(id: string): Agent {
    const agent = this.#open.agent(id)
    if (agent) return agent
    throw new Error('This session is open in another tab. Close it there, or fork it.')
  }

  async #add(info: Omit<SessionInfo, 'id'>, log: Log): Promise<string> {
    const id = crypto.randomUUID()
    await addSession(this.#db, { ...info, id, createdAt: Date.now() }, log)
    return id
  }

  async #record(id: string): Promise<SessionRecord> {
    const record = await this.#db.sessions.get(id)
    if (record && record.deletedAt === undefined) return record
    throw new Error('That session is not in this browser. It may have been deleted.')
  }

  #purge(): Promise<void> {
    return purgeDeleted(this.#db, Date.now() - PURGE_AFTER_MS)
  }
}
