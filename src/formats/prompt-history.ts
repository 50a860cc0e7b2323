import * as z from 'zod'
import type { LogEvent } from '../log/events'

/** A prompt as it was until it was changed. */
export const pastPromptSchema = z.strictObject({
  /** Such as `system` or `plan.nodePrompt`. */
  setting: z.string(),
  text: z.string(),
  /** If absent, the next entry's text, or else the prompt as it is now. */
  changedTo: z.string().optional(),
  /** In epoch milliseconds. */
  changedAt: z.number(),
})

type PastPrompt = z.infer<typeof pastPromptSchema>

export type PromptChange = Required<PastPrompt>

interface WithHistory {
  readonly history?: readonly PastPrompt[]
}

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

/** An agent's history, the oldest first, with both texts of each change. */
export function changesIn(agent: WithHistory): PromptChange[] {
  const later = promptsIn(agent)

  const latestFirst = (agent.history ?? []).toReversed().map((past) => {
    const changedTo = past.changedTo ?? later.get(past.setting) ?? ''
    later.set(past.setting, past.text)
    return { ...past, changedTo }
  })
  return latestFirst.reverse()
}

function changesBetween(
  before: Map<string, string>,
  after: Map<string, string>,
  changedAt: number,
): PromptChange[] {
  return [...after].flatMap(([setting, changedTo]) => {
    const text = before.get(setting) ?? changedTo
    return text === changedTo ? [] : { setting, text, changedTo, changedAt }
  })
}

/** The history that a session's agent came with, and then each change that the session made. */
export function promptHistory(events: readonly LogEvent[]): PromptChange[] {
  let current = new Map<string, string>()
  let history: PromptChange[] = []

  for (const { type, data, time } of events) {
    if (type !== 'session/config') continue

    const prompts = promptsIn(data.changes)
    const brought = z.array(pastPromptSchema).optional().parse(data.changes.history)

    if (brought) history = changesIn({ ...data.changes, history: brought })
    history.push(...changesBetween(current, prompts, time))
    current = new Map([...current, ...prompts])
  }
  return history
}

/** The history of an agent that is saved over another. No prompt of either is lost. */
export function joinHistories(older: WithHistory, newer: WithHistory, now: number): PromptChange[] {
  const keyOf = ({ setting, text, changedAt }: PromptChange): string =>
    `${setting} ${changedAt} ${text}`

  const known = new Set(changesIn(older).map(keyOf))
  const added = changesIn(newer).filter((change) => !known.has(keyOf(change)))

  // The save is itself a change, unless the new changes go on from the prompt that it replaces.
  const saving = changesBetween(promptsIn(older), promptsIn(newer), now).filter(
    ({ setting, text }) => !added.some((next) => next.setting === setting && next.text === text),
  )
  return [...changesIn(older), ...added, ...saving].sort((a, b) => a.changedAt - b.changedAt)
}
