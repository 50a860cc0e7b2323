import { asTemplate } from '../../agent/prompt'
import {
  type Case,
  holdsAssertions,
  isLongForm,
  type LongCase,
  plainName,
  toLongCase,
  valuesOf,
} from '../../formats/case'
import type { Experiment } from '../../formats/experiment-file'
import { messageOf } from '../../lib/errors'
import { sameJson, stringifyJson } from '../../lib/json'
import { asText } from '../../tools/output'
import { wantedColumns } from '../grid'
import { requiredIn } from '../variables'

const ONE_NAME = /^\{\{([^{}]+)\}\}$/

/** What an experiment asks of its cases. */
export interface CaseShape {
  readonly prompt: string
  /** The variables that only a case can give, with the prompt's first. */
  readonly wanted: readonly string[]
  /** Those of them that a case needs even if it does not send the prompt. */
  readonly alwaysWanted: readonly string[]
  /** The variable that is the whole message, as in `{{message}}`, or the only one of a command. */
  readonly message: string | undefined
  /** A command and a run from a stop take no history, turns or simulated user. */
  readonly takesConversations: boolean
  /** Its values are a command's arguments, which need not be messages. */
  readonly fillsCommand: boolean
}

export function shapeOf(experiment: Experiment): CaseShape {
  const { prompt, command, start } = experiment
  const inCommand = requiredIn(command)
  const only = inCommand.length === 1 ? inCommand[0] : undefined

  return {
    prompt,
    wanted: wantedOrSent(experiment),
    alwaysWanted: wantedOrSent({ ...experiment, prompt: '' }),
    message: ONE_NAME.exec(prompt)?.[1]?.trim() ?? only,
    takesConversations: !command && !start,
    fillsCommand: command !== undefined,
  }
}

/** Cases stay editable while a column has no valid agent. */
function wantedOrSent(experiment: Experiment): string[] {
  try {
    return wantedColumns(experiment)
  } catch {
    return requiredIn([experiment.prompt, experiment.command])
  }
}

/** An experiment with no prompt yet gets one that sends each case's message. */
export function promptFor({ prompt, command, fromStep }: Experiment): string {
  return prompt || (command || fromStep ? '' : '{{message}}')
}

/** Reruns send the recording's messages, so their cases could only fill variables. */
export function takesCases({ fromStep }: Experiment, { wanted }: CaseShape): boolean {
  return fromStep === undefined || wanted.length > 0
}

export const TAKES_NO_CASES = 'An experiment that reruns a recording takes no other cases.'

export function listOf({ cases }: Pick<Experiment, 'cases'>): Case[] {
  return typeof cases === 'string' ? [] : cases
}

export function isSameName(a: string, b: string): boolean {
  return plainName(a) === plainName(b)
}

/** The variables to offer for a case: those that it needs, under its own spelling, and then the others that it has. */
export function namesOf(long: LongCase, shape: CaseShape): string[] {
  const { vars, turns, user, assert } = long
  const own = Object.keys(vars).filter((name) => !name.startsWith('__'))
  const needed = [
    ...(turns || user ? shape.alwaysWanted : shape.wanted),
    ...requiredIn([turns, user?.goal, assert]),
  ]
  const spelled = needed.map((name) => own.find((other) => isSameName(other, name)) ?? name)

  return [...new Set([...spelled, ...own])]
}

/** A case with one value changed, in the form that it had. */
export function withValue(written: Case, name: string, value: unknown): Case {
  const values = { ...valuesOf(written), [name]: value }
  return isLongForm(written) ? { ...written, vars: values } : values
}

/** A case as edited in the long form. A plain row stays one if only its values have changed. */
export function asEdited(written: Case, edited: LongCase): Case {
  const { vars, ...parts } = withoutEmptyParts(edited)
  if (isLongForm(written)) return { vars, ...parts }

  const { vars: _, ...before } = toLongCase(written)
  const checks = Object.entries(written).filter((cell) => holdsAssertions(...cell))
  return sameJson(parts, before) ? { ...vars, ...Object.fromEntries(checks) } : { vars, ...parts }
}

function withoutEmptyParts({ vars, ...parts }: LongCase): LongCase {
  // An empty list of turns says that no prompt follows the history.
  const isKept = ([part, value]: [string, unknown]): boolean =>
    Array.isArray(value)
      ? value.length > 0 || (part === 'turns' && Boolean(parts.history?.length))
      : value !== undefined && value !== ''

  return { vars, ...Object.fromEntries(Object.entries(parts).filter(isKept)) }
}

/** A case whose message has become the first of its turns. */
function asConversation(long: LongCase, { prompt, message, alwaysWanted }: CaseShape): LongCase {
  if (long.turns || long.user) return long

  const name = Object.keys(long.vars).find((own) => message && isSameName(own, message))
  if (name === undefined) return { ...long, turns: [message ? '' : prompt] }
  if (alwaysWanted.some((other) => isSameName(other, name)))
    return { ...long, turns: [`{{${name}}}`] }

  const { [name]: text, ...vars } = long.vars
  return { ...long, vars, turns: [asTemplate(asText(text ?? ''))] }
}

/** A case with a blank turn after all that it sends now. */
export function withTurn(long: LongCase, shape: CaseShape): LongCase {
  const talking = asConversation(long, shape)
  return { ...talking, turns: [...(talking.turns ?? []).filter(Boolean), ''] }
}

/** A case in which a simulated user takes over after all that it sends now. */
export function withUser(long: LongCase, shape: CaseShape): LongCase {
  const talking = asConversation(long, shape)
  const turns = (talking.turns ?? []).filter(Boolean)
  return { ...talking, turns: turns.length > 0 ? turns : undefined, user: { goal: '' } }
}

export type CaseKind = 'message' | 'conversation' | 'user'

export function kindOfCase({ turns, user }: LongCase): CaseKind {
  if (user) return 'user'
  return turns?.length ? 'conversation' : 'message'
}

function blanksFor(names: readonly string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, '']))
}

export function blankCase(kind: CaseKind, shape: CaseShape): Case {
  const vars = blanksFor(shape.alwaysWanted)
  if (kind === 'user') return { vars, user: { goal: '' } }

  const hasNoField = shape.wanted.length === 0 && shape.takesConversations
  return kind === 'conversation' || hasNoField ? { vars, turns: [''] } : blanksFor(shape.wanted)
}

/** A case that sends just this text, whatever the experiment's prompt is. Throws if there can be none. */
export function caseSending(text: string, shape: CaseShape): Case {
  if (shape.message) return { [shape.message]: text }
  if (shape.takesConversations) return { vars: {}, turns: [asTemplate(text)] }

  const [first] = shape.wanted
  if (!first) throw new Error('This experiment has no {{name}} that a message could fill.')
  return { [first]: text }
}

/** Nothing has been typed into it. */
export function isUnwritten(written: Case): boolean {
  const isBlank = (value: unknown): boolean =>
    value instanceof Object ? Object.values(value).every(isBlank) : asText(value ?? '') === ''

  return isBlank(written)
}

/** A list with more cases at its end. Blank cases there, such as that of a new workbench, give way to them. */
export function withAdded(cases: readonly Case[], added: readonly Case[]): Case[] {
  const written = cases.findLastIndex((one) => !isUnwritten(one)) + 1
  return [...cases.slice(0, written), ...added]
}

/** A list without the cases that were added to it. One that has been edited since stays. */
export function withoutAdded(cases: readonly Case[], added: readonly Case[]): Case[] {
  const left = new Map<string, number>()
  for (const one of added) left.set(stringifyJson(one), (left.get(stringifyJson(one)) ?? 0) + 1)

  const isKept = (written: Case): boolean => {
    const text = stringifyJson(written)
    const times = left.get(text) ?? 0

    left.set(text, times - 1)
    return times <= 0
  }
  return cases.toReversed().filter(isKept).reverse()
}

/** A case in the long form, or why it cannot be read. */
export function readLong(written: Case): LongCase | string {
  try {
    return toLongCase(written)
  } catch (error) {
    return messageOf(error)
  }
}
