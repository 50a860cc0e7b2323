import { messageOf } from '../../lib/errors'
import { type Entry, Log } from '../../log/log'
import { addTo, type LogFile } from '../log-file'

/** Plain letters, so that it is still valid in a tool's name or a URL. */
const MASK = 'MASKED'

/** Fields whose values are the format's own words. */
const STRUCTURE =
  /^(type|kind|role|api|via|action|purpose|finish|decision|policy|outcome|cause|method|strategy|preset|mediaType|bodyHash)$/
/** Fields under which the keys are the user's words too. */
const FREE = /^(files|variables|memory|record|when|result|properties|headers|params)$/

function patternOf(secrets: readonly string[]): RegExp {
  // A call's arguments are JSON text, where a string can stand escaped.
  const forms = secrets.flatMap((secret) => {
    const inJson = JSON.stringify(secret).slice(1, -1)
    const inAscii = inJson.replace(
      /[^ -~]/g,
      (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
    )
    return [secret, inJson, inAscii, encodeURIComponent(secret.toWellFormed())]
  })
  const longestFirst = [...new Set(forms)].sort((a, b) => b.length - a.length)

  return new RegExp(
    longestFirst.map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|'),
    'gi',
  )
}

/**
 * A log with some strings replaced, in any letter case, and marked as masked. One that holds none of
 * them is given back as it is. A string can be split across chunks, so chunks lose their text.
 */
export function mask(file: LogFile, secrets: readonly string[]): LogFile {
  if (secrets.length === 0) return file

  const pattern = patternOf(secrets)
  const { info, log } = file
  const holds = (text: string): boolean => text.search(pattern) >= 0
  let isChanged =
    holds(info.name ?? '') ||
    holds(
      log
        .runs(0)
        .map(({ texts }) => texts.join(''))
        .join(''),
    )

  const replace = (text: string): string => {
    const masked = text.replace(pattern, MASK)
    isChanged ||= masked !== text
    return masked
  }

  const visit = (value: unknown, isFree: boolean): unknown => {
    if (typeof value === 'string') return replace(value)
    if (Array.isArray(value)) return value.map((item) => visit(item, isFree))
    if (!(value instanceof Object) || ('type' in value && value.type === 'image' && !isFree))
      return value

    const fields = Object.entries(value).map(([key, inner]) => {
      const isOwnWord =
        !isFree && STRUCTURE.test(key) && typeof inner === 'string' && /^[\w/ -]{0,64}$/.test(inner)
      return [
        isFree ? replace(key) : key,
        isOwnWord ? inner : visit(inner, isFree || FREE.test(key)),
      ]
    })
    return Object.fromEntries(fields)
  }

  const entries = log
    .entries()
    .map((entry: Entry) =>
      entry.type === 'assistant/chunks'
        ? { ...entry, head: visit(entry.head, false), texts: entry.texts.map(() => '') }
        : { ...entry, data: visit(entry.data, false) },
    )
  if (!isChanged) return file

  // A name is the start of the first message, and may end in a part of one of the strings.
  return {
    info: { ...info, name: 'Masked session' },
    log: checked(entries, log.events.at(-1)?.time ?? 0),
  }
}

function checked(entries: readonly unknown[], time: number): Log {
  const log = new Log()

  try {
    for (const entry of entries) addTo(log, entry)
  } catch (error) {
    throw new Error(
      `Masking that would damage the log (${messageOf(error)}). Choose a longer string.`,
    )
  }

  log.add({ type: 'log/masked', data: {}, seq: log.length, time, input: true })
  return log
}
