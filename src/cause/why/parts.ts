import type { State } from '../../agent/state'
import { editEvent } from '../../debugger/edits'
import { paragraphsOf } from '../../experiments/ablation'
import type { AgentFile } from '../../formats/agent-file'
import type { Variant } from '../../formats/experiment-file'
import type { TextRange } from '../../lib/find-text'
import { isRecord, sameJson, stringifyJson } from '../../lib/json'
import {
  type Content,
  callsOf,
  imagesOf,
  type Message,
  textContent,
  textOf,
} from '../../log/message'
import type { SurfaceItem } from '../../log/surface'
import { resolve, type ToolEntry } from '../../tools/entries'
import type { Trace } from '../../trace/trace'
import { splitPrompt, withoutPieces } from './split-prompt'

/** Stands in for a result or a message. Providers refuse a call with no result, and an empty message. */
const STUB = '[left out]'

/** Something in a step's context that can be left out. */
export type Part = {
  /** Names it in the keys of trials. */
  readonly id: string
  readonly label: string
  readonly text: string
} & (
  | { readonly kind: 'paragraph'; readonly range: TextRange }
  | { readonly kind: 'description' | 'tool'; readonly tool: string }
  | { readonly kind: 'result' | 'message'; readonly messageId: number; readonly seq: number }
)

/** What a step's request was made from. */
export interface StepContext {
  readonly agent: AgentFile
  readonly state: State
}

export function promptParts(prompt: string): Part[] {
  const ranges = splitPrompt(prompt)
  const noun = ranges.length === paragraphsOf(prompt).length ? 'Paragraph' : 'Part'

  return ranges.map((range, place) => ({
    kind: 'paragraph',
    id: `paragraph ${range.start}-${range.end}`,
    label: `${noun} ${place + 1} of the prompt`,
    text: prompt.slice(range.start, range.end),
    range,
  }))
}

/** Each tool's description, and then the tool. Those that are `needed` stay, since no call can be made without its tool. */
export function toolParts(tools: readonly ToolEntry[], needed: readonly string[]): Part[] {
  return tools
    .filter(({ enabled }) => enabled !== false)
    .map(resolve)
    .flatMap(({ name, description, parameters }): Part[] => {
      const isDescribed = !sameJson(parameters, withoutDescriptions(parameters))
      const text = [description, isDescribed && stringifyJson(parameters, 2)].filter(Boolean)
      const part = (kind: 'description' | 'tool', label: string): Part => ({
        ...{ kind, label, tool: name },
        id: `${kind} ${name}`,
        text: text.join('\n\n'),
      })

      return [
        ...(text.length > 0 ? [part('description', `The description of ${name}`)] : []),
        ...(needed.includes(name) ? [] : [part('tool', `The tool ${name}`)]),
      ]
    })
}

/**
 * The results and messages that the model saw. A reply's calls stay, since its results belong to them.
 * So does the message that opened the turn, since without it there is no task.
 */
export function historyParts({ surface }: State, trace: Trace): Part[] {
  const calls = surface.items.flatMap(({ message }) => callsOf(message.content))
  const tools = new Map(calls.map(({ id, name }) => [id, name]))
  const task = surface.items.findLast(({ message }) => opensTurn(message))

  return surface.items.flatMap(({ id, seq, message }): Part | [] => {
    const images = imagesOf(message.content).map(() => '[image]')
    const text = [textOf(message.content), ...images].join(' ').trim()
    if (text === '' || id === task?.id) return []

    const step = trace.ownerOf(seq)?.step ?? trace.stepBefore(seq)
    const when = step ? ` at step ${step}` : ''
    const shared = { id: `message ${id}`, messageId: id, seq, text }

    if (message.role === 'tool') {
      const label = `The result of ${tools.get(message.callId) ?? 'a call'}${when}`
      return { ...shared, kind: 'result', label }
    }
    const author =
      message.role === 'assistant'
        ? "The model's text"
        : `The ${message.source.label ?? message.source.plugin ?? "user's"} message`
    return { ...shared, kind: 'message', label: author + when }
  })
}

function opensTurn(message: Message): boolean {
  if (message.role !== 'user') return false

  const { kind, via = 'followup' } = message.source
  return kind === 'user' && via === 'followup'
}

/** What a variant of our own loop must change to leave out some parts. */
export function leavingOut(
  parts: readonly Part[],
  { agent, state }: StepContext,
): Pick<Variant, 'agent' | 'edits'> {
  const ranges = parts.flatMap((part) => (part.kind === 'paragraph' ? part.range : []))
  const messageIds = new Set(parts.flatMap((part) => ('messageId' in part ? part.messageId : [])))
  const toolsOf = (kind: Part['kind']): string[] =>
    parts.flatMap((part) => (part.kind === kind && 'tool' in part ? part.tool : []))
  const [dropped, undescribed] = [toolsOf('tool'), toolsOf('description')]

  const tools = agent.tools
    .filter(({ name }) => !dropped.includes(name))
    .map((tool) => (undescribed.includes(tool.name) ? withoutDescription(tool) : tool))

  return {
    agent: {
      ...(ranges.length > 0 && { system: withoutPieces(agent.system, ranges) }),
      ...(dropped.length + undescribed.length > 0 && { tools }),
    },
    edits: state.surface.items
      .filter(({ id }) => messageIds.has(id))
      .map((item) =>
        editEvent(state, { kind: 'message', id: item.id, content: stubbed(item), isError: false }),
      ),
  }
}

function stubbed({ message }: SurfaceItem): Content {
  return callsOf(message.content).length > 0
    ? message.content.filter(({ type }) => type !== 'text')
    : textContent(STUB)
}

/** No tool runs in such a trial, so its kind does not matter, and a built-in one can lose its description too. */
function withoutDescription(tool: ToolEntry): ToolEntry {
  const { name, parameters, strict } = resolve(tool)
  return {
    kind: 'manual',
    name,
    description: '',
    parameters: withoutDescriptions(parameters),
    strict,
  }
}

/** An argument that is itself named `description` has a schema there and no text, so it stays. */
function withoutDescriptions(schema: Record<string, unknown>): Record<string, unknown> {
  const inner = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(inner)
    return isRecord(value) ? withoutDescriptions(value) : value
  }

  return Object.fromEntries(
    Object.entries(schema)
      .filter(([key, value]) => key !== 'description' || typeof value !== 'string')
      .map(([key, value]) => [key, inner(value)]),
  )
}
