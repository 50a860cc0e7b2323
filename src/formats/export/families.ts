/** About how many characters of sessions are held back for sub-agents that may follow them. */
const MAX_HELD = 10_000_000

export interface Family<Member> {
  readonly member: Member
  readonly children: Family<Member>[]
}

interface Arrival {
  readonly id: string
  /** The session that it is a sub-agent of. */
  readonly starter: string | undefined
  /** About how many characters it holds. */
  readonly size: number
}

/** Gathers sessions under those that started them, as they come. One whose starter is not at hand stands alone. */
export class Families<Member> {
  readonly #held = new Map<string | undefined, Family<Member>>()
  readonly #roots: Family<Member>[] = []
  #size = 0

  has(id: string | undefined): boolean {
    return this.#held.has(id)
  }

  /** Gives the earlier families, if it cannot hold them any longer. */
  add(member: Member, { id, starter, size }: Arrival): Family<Member>[] {
    const family = { member, children: [] }
    const siblings = this.#held.get(starter)?.children
    const released = !siblings && this.#size > MAX_HELD ? this.release() : []

    if (siblings) siblings.push(family)
    else this.#roots.push(family)

    this.#held.set(id, family)
    this.#size += size
    return released
  }

  release(): Family<Member>[] {
    this.#held.clear()
    this.#size = 0
    return this.#roots.splice(0)
  }
}
