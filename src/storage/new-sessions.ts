import type { Database, SessionRecord } from './database'
import { type StagedLog, type Staging, stretchesOfStaged } from './staging'

/** The ids that a log takes here, best first. Since the second is always the same, a later restore finds the copy. */
export function idsFor({ info, length }: StagedLog): string[] {
  return [info.id, `${info.id}-at-${length}`]
}

/** Makes sessions of staged logs. One whose id is taken here gets another, and its forks and sub-agents follow it. */
export class NewSessions {
  readonly #records = new Map<StagedLog, SessionRecord>()

  constructor(
    private readonly db: Database,
    private readonly staging: Staging,
    private readonly takenIds: Set<string>,
    private readonly unchanged: ReadonlyMap<StagedLog, string>,
  ) {}

  idOf(log: StagedLog): string {
    return this.#records.get(log)?.id ?? this.unchanged.get(log) ?? log.info.id
  }

  /** Gives the session's id here. A log that was added before stays as it is. */
  add(log: StagedLog, place: Pick<SessionRecord, 'addedAt' | 'experiment'>): string {
    if (this.#records.has(log)) return this.idOf(log)

    const id = idsFor(log).find((wanted) => !this.takenIds.has(wanted)) ?? crypto.randomUUID()

    this.takenIds.add(id)
    this.#records.set(log, { ...log.info, ...place, id, stretches: stretchesOfStaged(log) })
    return id
  }

  /** Of the session that has this id in the file. */
  idHere(id: string): string {
    const log = this.staging.byId.get(id)
    return log ? this.idOf(log) : id
  }

  async store(): Promise<void> {
    const records = Array.from(this.#records.values(), ({ parent, subAgents, ...record }) => ({
      ...record,
      parent: parent && { ...parent, id: this.idHere(parent.id) },
      ...(subAgents && { subAgents: subAgents.map((id) => this.idHere(id)) }),
    }))

    await this.db.sessions.bulkDelete(Array.from(this.#records.keys(), ({ key }) => key))
    await this.db.sessions.bulkAdd(records)
  }
}
