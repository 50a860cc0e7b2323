import { asTemplate } from '../../agent/prompt'
import type { Result } from '../../formats/result'
import { type Message, textContent, textOf } from '../../log/message'
import type { UserRole } from '../conversation'
import { askModel } from './ask-model'
import type { Shared } from './unattended'

/** As in τ-bench and promptfoo, so that a goal which was written for them works here. */
const STOP = '###STOP###'

const INSTRUCTIONS = `You play a user who is talking to an AI agent. The messages that you get are the agent's.
Reply with the user's next message and nothing else. Write briefly, as a person would. Tell the agent what it needs as it asks for it, and invent no facts that your goal does not give.
When your goal has been met, or it is clear that it will not be, reply with ${STOP} alone.

Your goal:`

const OPENING = '(The conversation begins. Write your first message.)'
const SILENCE = '(The agent says nothing.)'

export type UserSpend = NonNullable<Result['userSpend']>

interface UserMove {
  readonly spend: UserSpend
  /** Absent if it ends the conversation, or has failed. */
  readonly message?: string
  readonly failure?: string
}

export function systemPromptOf({ goal }: UserRole): string {
  return `${INSTRUCTIONS}\n${goal}`
}

/** Asks the simulated user for its next message. As a person would, it sees no calls and no results. */
export async function askUser(
  user: UserRole,
  conversation: readonly Message[],
  shared: Shared,
): Promise<UserMove> {
  const seen = fromItsSide(conversation)
  const { output, broken, unfinished, tokens, cost } = await askModel(
    {
      model: user.model,
      system: asTemplate(systemPromptOf(user)),
      history: seen.slice(0, -1),
      message: textOf(seen.at(-1)?.content ?? []),
    },
    shared,
  )

  const spend = { tokens, cost }
  const message = output.trim()
  const trouble = broken ?? unfinished ?? (message === '' ? 'Its reply was empty.' : undefined)

  if (trouble) return { spend, failure: `The simulated user failed. ${trouble}` }
  return message.includes(STOP) ? { spend } : { spend, message }
}

/** The roles are swapped. They alternate, and begin and end with the agent, as every provider accepts. */
function fromItsSide(conversation: readonly Message[]): Message[] {
  const sides = [{ isOwn: false, texts: [OPENING] }]

  for (const { role, content } of conversation) {
    const text = textOf(content).trim()
    if (role === 'tool' || text === '') continue

    const isOwn = role === 'user'
    if (sides.at(-1)?.isOwn !== isOwn) sides.push({ isOwn, texts: [] })
    sides.at(-1)?.texts.push(text)
  }
  if (sides.at(-1)?.isOwn) sides.push({ isOwn: false, texts: [SILENCE] })

  return sides.map(({ isOwn, texts }) => {
    const content = textContent(texts.join('\n\n'))
    return isOwn
      ? { role: 'assistant', content }
      : { role: 'user', content, source: { kind: 'user' } }
  })
}
