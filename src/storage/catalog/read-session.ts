import { savedPriceOf } from '../../formats/connections/choices'
import type { Saved } from '../../formats/connections/saved'
import { platformDigest } from '../../lib/digest'
import { sameJson } from '../../lib/json'
import { Log } from '../../log/log'
import { isSameModel, type Model } from '../../log/request'
import { summaryOf } from '../../trace/summary'
import { Trace } from '../../trace/trace'
import type { Database } from '../database'
import { DamagedLogError, readOn } from '../read-log'
import { blocksOf } from './blocks'
import { CATALOG_VERSION, type CatalogEntry, type TextBlock } from './rows'

/** `length` is the session's row in `lengths`, if it has one. */
export function isCurrent(entry: CatalogEntry, length: number, saved: Saved): boolean {
  return (
    entry.length >= length &&
    entry.prices.every(({ model, price }) => sameJson(price, savedPriceOf(saved, model)))
  )
}

/** Makes a session's entry and blocks from its stored log. A damaged log is read up to the damage. */
export async function readSession(
  db: Database,
  id: string,
  saved: Saved,
): Promise<{ entry: CatalogEntry; blocks: TextBlock[] }> {
  const grownTo = (await db.lengths.get(id))?.length ?? 0
  const { trace, isDamaged } = await readTrace(db, id)

  const prices: CatalogEntry['prices'][number][] = []
  const summary = summaryOf(trace, ({ api, baseUrl, id }): Model['price'] => {
    const model = { api, baseUrl, id }
    const price = savedPriceOf(saved, model)

    if (!prices.some((other) => isSameModel(other.model, model))) prices.push({ model, price })
    return price
  })

  const blocks = await Promise.all(
    blocksOf(trace).map(async (passages) => ({
      id: await platformDigest(JSON.stringify([CATALOG_VERSION, passages])),
      passages,
      chars: passages.reduce((sum, { text }) => sum + text.length, 0),
    })),
  )
  const entry: CatalogEntry = {
    id,
    version: CATALOG_VERSION,
    length: Math.max(grownTo, trace.log.length),
    prices,
    summary: isDamaged ? { ...summary, outcome: 'damaged' } : summary,
    blocks: blocks.map((block) => block.id),
  }
  return { entry, blocks }
}

async function readTrace(db: Database, id: string): Promise<{ trace: Trace; isDamaged: boolean }> {
  const log = new Log()
  let isDamaged = false

  try {
    await readOn(db, id, log)
  } catch (error) {
    if (!(error instanceof DamagedLogError)) throw error
    isDamaged = true
  }

  try {
    return { trace: new Trace(log), isDamaged: isDamaged || log.length === 0 }
  } catch {
    // Events that are each valid can still make no sense together, and must not cost the other sessions their rows.
    return { trace: new Trace(), isDamaged: true }
  }
}
