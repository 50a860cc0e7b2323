import type { Entry } from '../../log/log'

/** Fields whose values are the format's own words. */
const STRUCTURE =
  /^(type|kind|role|api|via|action|purpose|finish|decision|policy|outcome|method|strategy|preset|mediaType|bodyHash)$/

/** Fields that hold the user's own JSON, whose keys and numbers are the user's words too. */
const FREE =
  /^(files|variables|memory|record|when|result|parameters|schema|properties|headers|params|body|value|equals|args|arguments)$/

const SCHEMA_TYPE = /^(object|array|string|number|integer|boolean|null)$/

type Replace = (text: string) => string

function isOwnWord(key: string, value: unknown, isFree: boolean): boolean {
  if (typeof value !== 'string') return false
  if (isFree) return key === 'type' && SCHEMA_TYPE.test(value)
  if (key === 'cause') return value === 'interrupted'

  return STRUCTURE.test(key) && /^[\w/ -]{0,64}$/.test(value)
}

/**
 * A value of one of our formats, with each of the user's or the model's texts passed through `replace`.
 * A number of theirs is passed as its digits, and becomes a text if it is changed.
 */
export function mapTexts(value: unknown, replace: Replace, isFree = false): unknown {
  if (typeof value === 'string') return replace(value)
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, replace, isFree))

  if (isFree && (typeof value === 'number' || typeof value === 'bigint')) {
    const text = replace(String(value))
    return text === String(value) ? value : text
  }
  if (!(value instanceof Object) || ('type' in value && value.type === 'image' && !isFree))
    return value

  const fields = Object.entries(value).map(([key, inner]) =>
    isOwnWord(key, inner, isFree)
      ? [key, inner]
      : [isFree ? replace(key) : key, mapTexts(inner, replace, isFree || FREE.test(key))],
  )
  return Object.fromEntries(fields)
}

/** Chunks lose their text, since a string can be split across them. */
export function mapEntryTexts(entry: Entry, replace: Replace): unknown {
  return entry.type === 'assistant/chunks'
    ? { ...entry, head: mapTexts(entry.head, replace), texts: entry.texts.map(() => '') }
    : { ...entry, data: mapTexts(entry.data, replace) }
}
