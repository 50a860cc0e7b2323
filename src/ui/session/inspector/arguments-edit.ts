import { checkArguments } from '../../../agent/check-arguments'
import { patternsIn } from '../../../agent/schema-patterns'
import type { State } from '../../../agent/state'
import type { Edit } from '../../../debugger/edits'
import { parseJson, stringifyJson } from '../../../lib/json'
import { forUser } from '../../../tools/wrong-arguments'
import type { CallSpan } from '../../../trace/span'

/** Throws unless the text is JSON that the tool's schema accepts. */
export function argumentsEdit({ header }: State, span: CallSpan, text: string): Edit {
  const { callId, name } = span.start.data
  const compact = stringifyJson(parseJson(text))
  const tool = header?.tools.find((schema) => schema.name === name)
  // A pattern could hang the page, so a schema that has one is left to the loop.
  const problem = tool && patternsIn(tool.parameters).length === 0 && checkArguments(tool, compact)

  if (problem) throw new Error(forUser(problem))
  return { kind: 'arguments', callId, text: compact }
}
