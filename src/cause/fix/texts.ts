import { LIKENESS } from '../../attach/overlay'
import { type Replaceable, withReplacements } from '../../attach/replace'
import { withEdit } from '../../experiments/command/command-edits'
import { placeOf, promptsRecordedIn } from '../../experiments/command/command-prompts'
import { layersOf } from '../../experiments/versions'
import { agentOf, withOwn } from '../../experiments/workbench/column-settings'
import type { AgentFile } from '../../formats/agent-file'
import type {
  Experiment,
  RecordedText,
  Replacement,
  Suggestion,
  Variant,
} from '../../formats/experiment-file'
import { resolve } from '../../tools/entries'
import { withSuggestion } from './suggestion'

/** The prompt and the descriptions that can be edited. A built-in tool's cannot. */
export function textsOfAgent({ system, tools }: AgentFile, isAttached = false): Replaceable[] {
  const described = tools
    .filter(({ kind, enabled }) => kind !== 'builtin' && enabled !== false)
    .map((tool) => ({ tool: tool.name, text: resolve(tool).description }))

  // An attached agent's prompt has no variables, so its braces stand as they are sent.
  return [{ text: isAttached ? system.replaceAll('\\{{', '{{') : system }, ...described]
}

/** The texts of a column, as its editor shows them. Of a command's prompts, only the main one is given. */
export function textsOfColumn(experiment: Experiment, variant: Variant): Replaceable[] {
  const { command, marked, recorded = [] } = experiment

  if (command && !marked) {
    const replace = layersOf(experiment, variant).variant.replace ?? []
    return recorded
      .filter(({ tool }, place) => recorded.findIndex((other) => other.tool === tool) === place)
      .map((sent) => ({ tool: sent.tool, text: withReplacements(sent, replace) }))
  }

  const agent = agentOf(experiment, variant)
  return typeof agent === 'string' ? [] : textsOfAgent(agent, command !== undefined)
}

export function textFor({ tool }: Suggestion, texts: readonly Replaceable[]): string | undefined {
  return texts.find((text) => text.tool === tool)?.text
}

/** The setting of an agent that has the edit made. Throws if the edit does not fit. */
export function agentChanges(
  agent: AgentFile,
  suggestion: Suggestion,
  isAttached = false,
): Partial<AgentFile> {
  const text = edited(textFor(suggestion, textsOfAgent(agent, isAttached)), suggestion)
  if (suggestion.tool === undefined) return { system: text }

  return {
    tools: agent.tools.map((tool) =>
      tool.name === suggestion.tool ? { ...tool, description: text } : tool,
    ),
  }
}

/** A command's `replace` with the edit added. Throws if no list can make it. */
export function replaceWith(
  experiment: Experiment,
  replace: readonly Replacement[],
  suggestion: Suggestion,
): Replacement[] {
  const recorded = recordedOf(experiment)
  const sent = recorded.map((one) => ({ ...one, text: withReplacements(one, replace) }))
  const { tool, before } = suggestion
  const place =
    placeOf(sent, { tool, text: before }, LIKENESS.otherAgent) ??
    sent.findIndex((one) => one.tool === tool)

  return withEdit(recorded, replace, { place, text: edited(sent[place]?.text, suggestion) })
}

function recordedOf({ recorded, start }: Experiment): RecordedText[] {
  return recorded ?? (start ? promptsRecordedIn([start.log], {}) : [])
}

/** `baseline` with the edit made, and no other change. It must keep to no version. Throws if the edit does not fit. */
export function variantWith(
  experiment: Experiment,
  baseline: Variant,
  suggestion: Suggestion,
): Variant {
  if (experiment.command)
    return { ...baseline, replace: replaceWith(experiment, baseline.replace ?? [], suggestion) }

  const agent = agentOf(experiment, baseline)
  if (typeof agent === 'string') throw new Error(agent)

  const { system, tools } = agentChanges(agent, suggestion)
  const column = { experiment: { ...experiment, variants: [baseline] }, place: 0 }
  const changed = tools ? withOwn(column, 'tools', tools) : withOwn(column, 'system', system)

  return changed.experiment.variants[0] ?? baseline
}

function edited(text: string | undefined, suggestion: Suggestion): string {
  const after = text === undefined ? undefined : withSuggestion(text, suggestion)
  if (after === undefined) throw new Error('The text that this edit changes is no longer there.')

  return after
}
