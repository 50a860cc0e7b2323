import type { Database, SessionRecord } from './database'
import { type StagedLog, type Staging, stretchesOfStaged } from './staging'

/** Makes sessions of staged logs. One whose id is taken here gets another, and its forks follow it. */
export class NewSessions {
  readonly #records = new Map<StagedLog, SessionRecord>()

  constructor(
    private readonly db: Database,
    private readonly staging: Staging,
    private readonly takenIds: Set<string>,
  ) {}

  idOf(log: StagedLog): string {
    return this.#records.get(log)?.id ?? log.info.id
  }

  /** Gives the session's id here. A log that was added before stays as it is. */
  add(log: StagedLog, place: Pick<SessionRecord, 'addedAt' | 'experiment'>): string {
    if (this.#records.has(log)) return this.idOf(log)

    const id = this.takenIds.has(log.info.id) ? crypto.randomUUID() : log.info.id

    this.takenIds.add(id)
    this.#records.set(log, { ...log.info, ...place, id, stretches: stretchesOfStaged(log) })
    return id
  }

  async store(): Promise<void> {
    const records = Array.from(this.#records.values(), ({ parent, ...record }) => {
      const log = this.staging.byId.get(parent?.id ?? '')
      return { ...record, parent: parent && log ? { ...parent, id: this.idOf(log) } : parent }
    })

    await this.db.sessions.bulkDelete(Array.from(this.#records.keys(), ({ key }) => key))
    await this.db.sessions.bulkAdd(records)
  }
}
