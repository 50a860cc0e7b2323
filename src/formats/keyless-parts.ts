import { KEY_REMOVED, type KnownKeys } from '../agent/known-keys'
import { type Entry, endOf } from '../log/log'
import { maskedMark } from './export/mask'
import type { FilePart } from './file-parts'

/**
 * The sessions of an import without the user's keys. One that held a key is marked as masked, since its
 * requests can no longer be rebuilt. A backup is restored as it is, or its results would fit no experiment.
 */
export async function* keylessParts(
  parts: AsyncIterable<FilePart>,
  keys: KnownKeys,
): AsyncGenerator<FilePart> {
  let isBackup = false
  let isRemoved = false
  let mark: Entry | undefined

  function* endSession(): Generator<FilePart> {
    if (mark) yield { type: 'entries', entries: [mark] }
    mark = undefined
  }

  for await (const part of parts) {
    isBackup ||= part.type === 'backup'
    if (part.type === 'session' || part.type === 'backup') yield* endSession()

    if (!isBackup && part.type === 'session') {
      const { name } = part.info
      yield { ...part, info: { ...part.info, name: name && keys.removeFromStart(name) } }
    } else if (!isBackup && part.type === 'entries' && part.entries.length > 0) {
      const entries = part.entries.map((entry) => withoutKeys(entry, keys))

      if (mark || entries.some((entry, place) => entry !== part.entries[place])) {
        mark = maskedMark(endOf(entries) ?? 0, entries.at(-1)?.time ?? 0)
        isRemoved = true
      }
      yield { type: 'entries', entries }
    } else {
      yield part
    }
  }

  yield* endSession()
  if (isRemoved) yield { type: 'warning', text: KEY_REMOVED }
}

/** A key can be split across chunks, so the first of them takes the text of all. */
function withoutKeys(entry: Entry, keys: KnownKeys): Entry {
  if (entry.type !== 'assistant/chunks') return keys.removeFrom(entry)

  const streamed = entry.texts.join('')
  const text = keys.removeFrom(streamed)

  return text === streamed
    ? entry
    : { ...entry, texts: entry.texts.map((_, place) => (place === 0 ? text : '')) }
}
