import * as z from 'zod'
import type { SessionRecord, Stretch } from './database'

const stretchesSchema = z
  .array(z.object({ key: z.string(), to: z.union([z.int(), z.literal(Infinity)]) }))
  .min(1)

type Placed = Pick<SessionRecord, 'id' | 'stretches'>

/** Where a session's events are, in order. */
export function stretchesOf({ id, stretches }: Placed): readonly Stretch[] {
  return stretchesSchema.safeParse(stretches).data ?? [{ key: id, to: Infinity }]
}

/** The key under which a session's new pages are filed. */
export function ownKeyOf(record: Placed): string {
  return stretchesOf(record).at(-1)?.key ?? record.id
}

/** Where the first `length` events of a session are. */
export function prefixOf(stretches: readonly Stretch[], length: number): Stretch[] {
  return stretches
    .filter((_, index) => (stretches[index - 1]?.to ?? 0) < length)
    .map(({ key, to }) => ({ key, to: Math.min(to, length) }))
}
