import { fillTemplate, variablesIn } from '../agent/prompt'
import { type Case, type CaseScript, isMessageList, scriptOf, textsOf } from '../formats/case'
import type { Mock } from '../formats/mocks'
import { commandLine } from '../lib/command-line'
import { digest } from '../lib/digest'
import { messageOf } from '../lib/errors'
import { canonicalJson, textsIn } from '../lib/json'
import {
  assertScriptFits,
  type Conversation,
  conversationFields,
  conversationOf,
  openingOf,
  templatesIn,
} from './conversation'
import type { AgentOutline, GridOutline } from './outline'
import {
  assertDoubleBraces,
  assertKnown,
  assertPlain,
  placeholdersOf,
  requiredIn,
  variablesFor,
} from './variables'

/** What a case gives its runs. */
export interface CaseInput {
  readonly values: Record<string, string>
  /** The agent's variables, with the case's over them. */
  readonly variables: Record<string, string>
  /** The message that a run is sent. For a command or a conversation, it only names the run. */
  readonly prompt: string
  readonly conversation?: Conversation
  /** The case's own. */
  readonly mocks: readonly Mock[]
  /** Nothing has been typed into the case yet. */
  readonly isBlank: boolean
}

export interface FilledCase {
  readonly input: CaseInput
  /** All of the case that a run depends on. The keys of results are made of it. */
  readonly fingerprint: string
  /** The placeholders in its history, turns and goal. */
  readonly ownNames: readonly string[]
  /** Why it cannot be sent as written. */
  readonly problem?: string
}

const isBlankText = (text = ''): boolean => text.trim() === ''

/** Gives a function that fills in a case. What all cases share is worked out once. */
export function fillerFor(grid: GridOutline, agent: AgentOutline): (written: Case) => FilledCase {
  const { command, start, prompt: promptTemplate } = grid.experiment
  const template = command && !start ? commandLine(command) : promptTemplate
  // A name with no column gets its case refused.
  const blanks = variablesIn(template).map((name) => [name, ''] as const)
  const wanted = requiredIn(template).filter((name) => !Object.hasOwn(agent.variables, name))
  const placeholders = new Set(agent.placeholders)
  const assertSendable = sendableTestFor(grid, agent)

  return (written) => {
    const { script, unreadable } = readScript(written)
    const { history = [], turns, user, mocks = [] } = script
    const isConversation = conversationFields(script).length > 0
    const ownNames = placeholdersOf(templatesIn(script))

    const values = textsOf(written)
    const variables = variablesFor([...agent.namesUsed, ...ownNames], agent.variables, values)
    const filled = fillTemplate(template, new Map([...blanks, ...variables]))
    const isUnfilled = wanted.length > 0 && wanted.every((name) => isBlankText(variables.get(name)))
    const sendsPrompt = !isConversation || !(turns || user || isUnfilled || isBlankText(filled))
    const prompt = sendsPrompt ? filled : undefined

    // A hook can read any variable.
    const given = [...variables].filter(
      ([name]) => agent.hookCodes.length > 0 || placeholders.has(name) || ownNames.includes(name),
    )
    const fingerprint =
      (prompt ?? '') + JSON.stringify(given.sort()) + (unreadable ?? digestOf(script, grid))

    const typed = textsIn([values, written.assert, turns, user?.goal])
    const isEmpty = history.length === 0 && typed.every(isBlankText) && !unreadable
    const awaitsMessage = !start || (!command && !agent.asksUnprompted && isBlankText(filled))
    const input = {
      ...{ values, mocks },
      variables: Object.fromEntries(variables),
      prompt: prompt ?? openingOf(script),
      isBlank: awaitsMessage && isEmpty && (isUnfilled || isConversation),
    }
    const read = { input, fingerprint, ownNames }
    if (unreadable) return { ...read, problem: unreadable }

    try {
      assertScriptFits(script, grid.experiment)
      assertSendable(input, sendsPrompt)
      if (!isConversation) return read

      const conversation = conversationOf(script, { variables, prompt, userModel: grid.userModel })
      if (agent.makesPlans && conversation.turns[0]?.length === 0)
        throw new Error('A plan is made for a request, and the history ends with none. Add a turn.')

      return { ...read, input: { ...input, conversation } }
    } catch (error) {
      return { ...read, problem: messageOf(error) }
    }
  }
}

function readScript(written: Case): { script: CaseScript; unreadable?: string } {
  try {
    return { script: withoutBlankEnd(scriptOf(written)) }
  } catch (error) {
    return { script: {}, unreadable: messageOf(error) }
  }
}

/** Blank turns after the last written one are still to be typed, and change nothing. */
function withoutBlankEnd(script: CaseScript): CaseScript {
  const { turns = [] } = script
  const written = turns.findLastIndex((turn) => !isBlankText(turn)) + 1
  return written > 0 ? { ...script, turns: turns.slice(0, written) } : script
}

/** Empty for a case that is one message and has no mocks, so that its keys are those of a plain row. */
function digestOf(script: CaseScript, { judge }: GridOutline): string {
  const { history = [], turns = [], user, mocks = [] } = script
  if (conversationFields(script).length + mocks.length === 0) return ''

  return digest(canonicalJson([history, turns, user ? [user, judge] : [], mocks]) ?? '')
}

/** Gives a function that throws if a case cannot fill the prompts, or mocks a tool that does not exist. */
function sendableTestFor(
  { experiment, tools }: GridOutline,
  agent: AgentOutline,
): (input: CaseInput, sendsPrompt: boolean) => void {
  const { command } = experiment
  const [place, template] = command
    ? ['The command', command.join('\n')]
    : ['The prompt', experiment.prompt]
  const names = requiredIn(template)
  const isListTemplate = isMessageList(experiment.prompt)

  return ({ values, prompt, mocks }, sendsPrompt) => {
    const sent = [...(sendsPrompt ? names : []), ...agent.systemNames]
    const stray = mocks.find(({ tool }) => !tools.includes(tool))
    if (stray) throw new Error(`mocks: no variant has a tool "${stray.tool}".`)

    if (sendsPrompt) {
      assertPlain(place, template, Object.keys(values))
      assertDoubleBraces(place, template, Object.keys(values))
    }
    assertKnown(sent, variablesFor(sent, agent.variables, values))
    if (command) return

    if (agent.systemFile) assertPlain('The system prompt', agent.systemFile, [])
    if (!sendsPrompt) return

    if (isListTemplate || isMessageList(prompt))
      throw new Error('The prompt is a message list. Put the messages in the "history" of a case.')
    if (!isBlankText(prompt) || agent.asksUnprompted) return

    if (names.length > 0)
      throw new Error(`{{${names[0]}}} is blank, so the model would be asked nothing.`)
    throw new Error(
      experiment.start
        ? 'After this stop the model is asked nothing, so there would be no reply to grade. Give a prompt or add a case, or start from an earlier stop.'
        : 'It needs a prompt.',
    )
  }
}
