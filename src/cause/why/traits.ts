import type { Reply } from '../../formats/result'
import { canonicalJson, fieldsOf, tryJson } from '../../lib/json'
import { head } from '../../lib/shorten'

const WORD = /[\p{L}\p{N}]+(?:[.,_/-][\p{L}\p{N}]+)*/gu
const SHOWN_CHARS = 80
/** A trait must be in at least this share of its own side's replies, and in at most that of the other's. */
const SHARES = { own: 0.5, other: 0.1 }
/** Where so few traits differ at all, one reply is enough to go by. */
const FEW_TRAITS = 3

/**
 * What a reply's calls can be told by, in words, the most general first: a tool, the value of an
 * argument, or a word in an argument that is free text.
 */
export function traitsOf({ calls }: Reply): string[] {
  const fields = calls.flatMap(({ name, arguments: written }) =>
    Object.entries(fieldsOf(tryJson(written))).map(([field, value]) => ({
      ...{ name, field },
      text: typeof value === 'string' ? value : (canonicalJson(value) ?? ''),
    })),
  )
  const values = fields
    .filter(({ text }) => /^\S+$/.test(text) && text.length <= SHOWN_CHARS)
    .map(({ name, field, text }) => `calls ${name} with ${text} as its ${field}`)
  const words = fields.flatMap(({ name, field, text }) =>
    (text.match(WORD) ?? []).map(
      (word) => `calls ${name} with “${head(word, SHOWN_CHARS)}” in its ${field}`,
    ),
  )

  return [...new Set([...calls.map(({ name }) => `calls ${name}`), ...values, ...words])]
}

/** Of some traits, the one that best tells `own` replies from `others`, if any does. */
export function tellingTrait(
  traits: readonly string[],
  own: readonly Reply[],
  others: readonly Reply[],
): string | undefined {
  if (own.length === 0 || others.length === 0) return undefined

  const [inOwn, inOthers] = [shareIn(own), shareIn(others)]
  const differing = traits.filter((trait) => inOthers(trait) <= SHARES.other)
  const [best] = differing.toSorted((a, b) => inOwn(b) - inOwn(a))
  if (best === undefined || inOwn(best) < SHARES.own) return undefined

  // Free text differs in many words by chance, so a word must recur, and be missing more than once.
  const isRepeated = inOwn(best) * own.length >= 3 && others.length >= 3
  const isToolAlone = own.some(({ calls }) => calls.some(({ name }) => best === `calls ${name}`))
  return isRepeated || isToolAlone || differing.length <= FEW_TRAITS ? best : undefined
}

function shareIn(replies: readonly Reply[]): (trait: string) => number {
  const sets = replies.map((reply) => new Set(traitsOf(reply)))
  return (trait) => sets.filter((set) => set.has(trait)).length / sets.length
}
