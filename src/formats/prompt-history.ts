import * as z from 'zod'
import type { LogEvent } from '../log/events'

/** A prompt as it was until it was changed. */
export const pastPromptSchema = z.strictObject({
  /** Such as `system` or `plan.nodePrompt`. */
  setting: z.string(),
  text: z.string(),
  /** In epoch milliseconds. */
  changedAt: z.number(),
})

export type PastPrompt = z.infer<typeof pastPromptSchema>

/** The prompts among some settings of an agent, by their paths. */
export function promptsIn(settings: object): Map<string, string> {
  const prompts = new Map<string, string>()

  for (const [key, value] of Object.entries(settings)) {
    if (key === 'system') prompts.set(key, value)
    if (!(value instanceof Object) || ['variables', 'files', 'example'].includes(key)) continue

    for (const [field, text] of Object.entries(value)) {
      if (/prompt$/i.test(field) && typeof text === 'string') prompts.set(`${key}.${field}`, text)
    }
  }
  return prompts
}

/** The history that a session's agent came with, and then each change that the session made. */
export function promptHistory(events: readonly LogEvent[]): PastPrompt[] {
  const current = new Map<string, string>()
  let history: PastPrompt[] = []

  for (const { type, data, time } of events) {
    if (type !== 'session/config') continue
    if (data.changes.history) history = z.array(pastPromptSchema).parse(data.changes.history)

    for (const [setting, prompt] of promptsIn(data.changes)) {
      const text = current.get(setting)
      if (text && text !== prompt) history.push({ setting, text, changedAt: time })
      current.set(setting, prompt)
    }
  }
  return history
}

interface WithHistory {
  readonly history?: readonly PastPrompt[]
}

/** The history of an agent that is saved over another. No prompt of either is lost. */
export function joinHistories(older: WithHistory, newer: WithHistory, now: number): PastPrompt[] {
  const kept = promptsIn(newer)
  const replaced = [...promptsIn(older)]
    .filter(([setting, text]) => text !== '' && kept.get(setting) !== text)
    .map(([setting, text]) => ({ setting, text, changedAt: now }))

  // Of several entries with one text, the last in this list stays.
  const all = [...replaced, ...(older.history ?? []), ...(newer.history ?? [])]
  const distinct = new Map(all.map((past) => [`${past.setting} ${past.text}`, past]))
  return [...distinct.values()].sort((a, b) => a.changedAt - b.changedAt)
}
