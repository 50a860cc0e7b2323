import { acquire, acquireInTurn, demand, type Release } from './lock'

/** After a reload, the page that is going away holds its lock a moment longer. */
const HANDOVER_MS = 500

/** A session or an experiment that this tab owns. */
export interface Owned<Watcher> {
  watch(watcher: Watcher | undefined): void
  /** Brings its work to rest and stores it, for another tab to go on with. Gives false if it cannot. */
  release(): Promise<boolean>
}

export interface Ownable<Watcher, Live> {
  /** What it gives calls `onUnused` once nobody watches it and it has no work. */
  open(id: string, onUnused: () => void): Promise<Live>
  /** Shows what another tab stores, until `signal` aborts. Resolves once the first of it has been sent. */
  follow(id: string, watcher: Watcher, signal: AbortSignal): Promise<void>
}

interface Watch<Watcher> {
  readonly id: string
  readonly watcher: Watcher
  /** Aborted once this tab owns the thing, or no longer shows it. */
  readonly following: AbortController
}

/**
 * The one rule for sessions and experiments. The first tab to open a thing owns it, for as long as
 * it shows or runs it. Other tabs follow, and own it when their turn comes or when they take it over.
 */
export class Ownership<Watcher, Live extends Owned<Watcher>> {
  readonly #live = new Map<string, Live>()
  readonly #leaving = new Set<Live>()
  /** Carries the id of a thing that a tab wants to take over. */
  readonly #requests = new BroadcastChannel('stepwell.take-over')
  #watch: Watch<Watcher> | undefined

  constructor(private readonly kind: Ownable<Watcher, Live>) {
    this.#requests.onmessage = ({ data }) => this.#handOver(String(data))
  }

  get(id: string): Live | undefined {
    return this.#live.get(id)
  }

  /** Replaces the last watch. */
  async watch(id: string, watcher: Watcher): Promise<void> {
    const watch = this.#begin(id, watcher)
    const soon = AbortSignal.any([watch.following.signal, AbortSignal.timeout(HANDOVER_MS)])
    const live = this.get(id) ?? (await this.#open(id, acquire(id, soon)))

    return live ? this.#attach(watch, live) : this.#follow(watch)
  }

  unwatch(): void {
    const watch = this.#watch
    this.#watch = undefined

    watch?.following.abort()
    if (watch) this.get(watch.id)?.watch(undefined)
  }

  /** Resolves once this tab owns what it shows, or shows something else. */
  async takeOver(id: string): Promise<void> {
    const watch = this.#watch
    if (watch?.id !== id) return

    const ask = (): void => this.#requests.postMessage(id)
    this.#attach(watch, await this.#open(id, demand(id, watch.following.signal, ask)))
  }

  /** Works on a thing that need not be open. Throws `refusal` if another tab owns it. */
  async borrow<T>(id: string, refusal: string, work: (live: Live) => T): Promise<Awaited<T>> {
    const live =
      this.get(id) ?? (await this.#open(id, acquire(id, AbortSignal.timeout(HANDOVER_MS))))
    if (!live) throw new Error(refusal)

    try {
      return await work(live)
    } finally {
      if (this.#watch?.id !== id) live.watch(undefined)
    }
  }

  #begin(id: string, watcher: Watcher): Watch<Watcher> {
    if (this.#watch?.id === id) this.#watch.following.abort()
    else this.unwatch()

    this.#watch = { id, watcher, following: new AbortController() }
    return this.#watch
  }

  #attach(watch: Watch<Watcher>, live: Live | undefined): void {
    if (!live) return

    // The page may have moved on while the thing was being read, and even have come back to it.
    const current = this.#watch?.id === watch.id ? this.#watch : undefined
    current?.following.abort()
    live.watch(current?.watcher)
  }

  async #follow(watch: Watch<Watcher>): Promise<void> {
    const { id, watcher, following } = watch

    await this.kind.follow(id, watcher, following.signal)
    void this.#open(id, acquireInTurn(id, following.signal)).then((live) =>
      this.#attach(watch, live),
    )
  }

  async #handOver(id: string): Promise<void> {
    const live = this.get(id)
    if (!live || this.#leaving.has(live)) return

    this.#leaving.add(live)
    const isReleased = await live.release().finally(() => this.#leaving.delete(live))
    if (isReleased && this.#watch?.id === id)
      await this.#follow(this.#begin(id, this.#watch.watcher))
  }

  async #open(id: string, locking: Promise<Release | undefined>): Promise<Live | undefined> {
    const release = await locking
    if (!release) return undefined

    try {
      const live: Live = await this.kind.open(id, () => {
        if (this.get(id) === live) this.#live.delete(id)
        release()
      })

      this.#live.set(id, live)
      return live
    } catch (error) {
      release()
      throw error
    }
  }
}
