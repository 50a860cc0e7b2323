import { liveQuery } from 'dexie'
import type { Database, SavedAgent } from '../storage/database'

/** The user's saved agents, by name. */
export class Library {
  constructor(private readonly db: Database) {}

  watch(watcher: (agents: SavedAgent[]) => void): void {
    liveQuery(() => this.db.agents.toArray()).subscribe((agents) => watcher(agents))
  }

  async put(agent: SavedAgent): Promise<void> {
    await this.db.agents.put(agent)
  }

  remove(name: string): Promise<void> {
    return this.db.agents.delete(name)
  }
}
