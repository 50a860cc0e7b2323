import type { Collection } from 'dexie'
import { idsIn, pack, type SharedValues, toLine } from '../formats/shared-values'
import type { Entry } from '../log/log'
import type { Database, Page } from './database'

/** A page is rewritten as it fills, and Chromium moves a value past 64 kB to a file of its own, which is slow. */
const PAGE_CHARS = 24_000
/** A page is read together with the shared values that it uses, so this bounds the memory of a read. */
const PAGE_VALUES = 32

/** A page that is ready to be stored, with those of its shared values that may be new. */
export interface PageDraft {
  page: Page
  readonly shared: SharedValues
}

/** `entries` as pages. They go into `tail` while it has room, and it comes first if it is given. */
export function toPages(key: string, entries: readonly Entry[], tail?: PageDraft): PageDraft[] {
  const drafts = tail ? [tail] : []

  for (const entry of entries) {
    let draft = drafts.at(-1)
    if (!draft || isFull(draft.page)) {
      draft = { page: { session: key, from: entry.seq, lines: '' }, shared: new Map() }
      drafts.push(draft)
    }

    const { lines, uses = [] } = draft.page
    const packed = pack(entry, draft.shared)

    draft.page = {
      ...draft.page,
      lines: lines ? `${lines}\n${toLine(packed)}` : toLine(packed),
      ...(packed.refs.length > 0 && { uses: [...new Set([...uses, ...idsIn(packed)])] }),
    }
  }
  return drafts
}

export function isFull({ lines, uses = [] }: Page): boolean {
  return lines.length >= PAGE_CHARS || uses.length >= PAGE_VALUES
}

/** Call it in a transaction that has the pages and the shared values. */
export async function putPages(db: Database, drafts: readonly PageDraft[]): Promise<void> {
  const shared: SharedValues = new Map(drafts.flatMap((draft) => [...draft.shared]))
  let wanted = drafts.flatMap(({ page }) => page.uses ?? [])

  // A value that is stored has all that it uses stored too, so those need no look.
  while (wanted.length > 0) {
    const values = [...new Set(wanted)].flatMap((id) => shared.get(id) ?? [])
    const counts = await Promise.all(
      values.map(({ id }) => db.shared.where(':id').equals(id).count()),
    )
    const missing = values.filter((_, index) => counts[index] === 0)

    await db.shared.bulkAdd(missing.map((value) => ({ ...value, uses: idsIn(value) })))
    wanted = missing.flatMap(idsIn)
  }
  await db.pages.bulkPut(drafts.map(({ page }) => page))
}

export function pagesOf(
  db: Database,
  key: string,
  from = 0,
  to = Infinity,
): Collection<Page, [string, number]> {
  return db.pages.where('[session+from]').between([key, from], [key, to])
}
