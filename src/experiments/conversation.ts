import { fillTemplate } from '../agent/prompt'
import { type CaseScript, DEFAULT_MAX_TURNS } from '../formats/case'
import { readCaseHistory } from '../formats/case-history'
import type { Experiment } from '../formats/experiment-file'
import { type Content, isEmpty, type Message, textContent } from '../log/message'
import type { Model } from '../log/request'
import type { Settings } from './overlay'
import { assertKnown, assertPlain, requiredIn } from './variables'

/** A simulated user, ready to be played. */
export interface UserRole {
  readonly goal: string
  readonly maxTurns: number
  readonly model: Model
}

/** What a case says to the agent, where that is more than the prompt. */
export interface Conversation {
  readonly history: readonly Message[]
  /** The message of each written turn. One with no content goes on from the end of the history. */
  readonly turns: readonly Content[]
  /** It takes over after the written turns. */
  readonly user: UserRole | undefined
}

interface Filling {
  readonly variables: ReadonlyMap<string, string>
  /** The filled prompt, if it is to be sent after the history. */
  readonly prompt: string | undefined
  readonly userModel: (own: Settings | undefined) => Model
}

/** The fields of a script that make its case a conversation. An empty list makes none. */
export function conversationFields({ history, turns, user }: CaseScript): string[] {
  const given = { history: history?.length, turns: turns?.length, user }
  return Object.entries(given).flatMap(([field, isGiven]) => (isGiven ? field : []))
}

/** The parts of a script in which a `{{name}}` is filled. */
export function templatesIn({ history, turns, user }: CaseScript): unknown {
  return [history, turns, user?.goal]
}

/** Throws if the script cannot be sent as it is written. */
export function conversationOf(script: CaseScript, filling: Filling): Conversation {
  const { variables, prompt, userModel } = filling
  assertKnown(requiredIn(templatesIn(script)), variables)

  const fill = (place: string, template: string): string => {
    assertPlain(place, template, [...variables.keys()])

    const text = fillTemplate(template, variables)
    if (text.trim() === '') throw new Error(`${place} is blank.`)
    return text
  }

  const history = readCaseHistory(script.history ?? []).map((message) =>
    filledMessage(message, variables),
  )
  const written = (script.turns ?? []).map((turn, place) => fill(`Turn ${place + 1}`, turn))
  const turns = (prompt === undefined ? written : [prompt]).map(textContent)
  const user = script.user && {
    goal: fill("The simulated user's goal", script.user.goal),
    maxTurns: script.user.maxTurns ?? DEFAULT_MAX_TURNS,
    model: userModel(script.user.model),
  }
  return turns.length > 0 ? { history, turns, user } : goingOn(history, user)
}

/** With nothing written to send, the agent first answers what its history leaves open. */
function goingOn(history: readonly Message[], user: UserRole | undefined): Conversation {
  const last = history.at(-1)

  // As a message of the run itself, it passes the hooks and can be edited in the debugger.
  if (last?.role === 'user' && last.source.kind === 'user' && !isEmpty(last.content))
    return { history: history.slice(0, -1), turns: [last.content], user }
  if (last && last.role !== 'assistant') return { history, turns: [[]], user }
  if (user) return { history, turns: [], user }

  throw new Error('The history ends with a reply, so the model would be asked nothing. Add a turn.')
}

function filledMessage(message: Message, variables: ReadonlyMap<string, string>): Message {
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1)

  const content = message.content.map((block) => {
    if (block.type === 'image') return block
    return block.type === 'tool-call'
      ? { ...block, arguments: fillTemplate(block.arguments, variables, inJson) }
      : { ...block, text: fillTemplate(block.text, variables) }
  })
  return { ...message, content }
}

export function hasSeveralTurns(conversation: Conversation | undefined): boolean {
  return conversation?.user !== undefined || (conversation?.turns.length ?? 1) > 1
}

/** The text by which a conversation is known: its first turn, its user's goal, or its last request. */
export function openingOf({ history = [], turns = [], user }: CaseScript): string {
  const asked = history.findLast(
    ({ role, content }) => role === 'user' && typeof content === 'string',
  )
  return turns[0] ?? user?.goal ?? String(asked?.content ?? 'A conversation')
}

/** Throws if a script asks for something that this kind of experiment cannot do. */
export function assertScriptFits(script: CaseScript, { command, start, mode }: Experiment): void {
  const [field] = conversationFields(script)

  if (command && field)
    throw new Error(`"${field}" cannot apply to a command, which holds its own conversation.`)
  if (command && script.mocks?.length)
    throw new Error('"mocks" cannot apply to a command, which runs its own tools.')
  if (start && field)
    throw new Error(`"${field}" cannot apply from a stop, where the conversation has begun.`)

  const later = script.user ? '"user"' : (script.turns ?? []).length > 1 && 'A second of "turns"'
  if (mode === 'reply' && later)
    throw new Error(
      `${later} cannot apply where "mode" is "reply", which stops at the first reply.`,
    )
}
