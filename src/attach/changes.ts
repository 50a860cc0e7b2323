import type { Change } from '../debugger/attached'
import { stringifyJson } from '../lib/json'
import type { Header } from '../log/request'
import type { Replaceable } from './replace'

const PROMPT = 'System prompt'
const DESCRIPTION = 'Description of '

/** The changes to prompts, and to the descriptions of tools. */
export function changedTexts(changes: readonly Change[]): (Change & { tool?: string })[] {
  return changes.flatMap((change) => {
    if (change.subject === PROMPT) return change
    if (!change.subject.startsWith(DESCRIPTION)) return []
    return { ...change, tool: change.subject.slice(DESCRIPTION.length) }
  })
}

/** The prompt and then the descriptions of a request, as they were before these changes. */
export function theirTexts({ system, tools }: Header, changes: readonly Change[]): Replaceable[] {
  const before = new Map(changedTexts(changes).map((change) => [change.tool, change.before]))

  return [
    { text: before.get(undefined) ?? system },
    ...tools.map(({ name, description }) => ({
      tool: name,
      text: before.get(name) ?? description,
    })),
  ]
}

/** What the user would have to change in their code, for their agent to send `sent` by itself. */
export function changesBetween(theirs: Header, sent: Header): Change[] {
  // Of a tool that is left out, only its name is listed.
  const offered = new Set(sent.tools.map(({ name }) => name))
  const [before, after] = [textsOf(theirs, offered), textsOf(sent, offered)]

  return [...new Set([...before.keys(), ...after.keys()])]
    .map((subject) => ({
      subject,
      before: before.get(subject) ?? '',
      after: after.get(subject) ?? '',
    }))
    .filter((change) => change.before !== change.after)
}

function textsOf(
  { system, tools, config }: Header,
  offered: ReadonlySet<string>,
): Map<string, string> {
  const json = (value: unknown): string => stringifyJson(value, 2) ?? ''

  return new Map([
    [PROMPT, system],
    ['Tools', tools.map(({ name }) => name).join(' ')],
    ...tools
      .filter(({ name }) => offered.has(name))
      .flatMap(({ name, description, parameters, strict }): [string, string][] => [
        [DESCRIPTION + name, description],
        [`Schema of ${name}`, json(parameters)],
        [`Strict mode of ${name}`, json(strict)],
      ]),
    ['Model', config.id],
    ...Object.entries(config.params).map(([name, value]): [string, string] => [
      `Parameter ${name}`,
      json(value),
    ]),
    ['Tool choice', json(config.toolChoice)],
    ['Reply schema', json(config.schema)],
  ])
}
