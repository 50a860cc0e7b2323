import type { Replacement } from '../formats/experiment-file'
import { sameJson } from '../lib/json'
import type { EventData } from '../log/events'
import type { Header, Model, ToolSchema } from '../log/request'
import { likeness, rebaseText } from './rebase-text'
import { type Replaceable, withReplacements } from './replace'

/** How alike a text must be to the one that was edited, for the same agent and for any other. */
export const LIKENESS = { sameAgent: 0.5, otherAgent: 0.9 }

export type HeaderEdit = EventData['attach/edit']

/** What an experiment's variant changes in every request. */
export interface OverlayOptions {
  /** In system prompts and tool descriptions. */
  readonly replace?: readonly Replacement[]
  readonly model?: Partial<Pick<Model, 'id' | 'params' | 'toolChoice' | 'schema'>>
}

/** The client sends its own prompt, tools and model each time, so changes to them are made again each time. */
export class Overlay {
  readonly #edits: { readonly edit: HeaderEdit; readonly agent: symbol }[] = []
  readonly #matched = new Set<Replacement>()

  constructor(private readonly options: OverlayOptions = {}) {}

  get isEmpty(): boolean {
    const { replace = [], model } = this.options
    return this.#edits.length === 0 && replace.length === 0 && !model
  }

  get editCount(): number {
    return this.#edits.length
  }

  /** The replacements that have found nothing in any request so far. */
  get unmatched(): Replacement[] {
    return this.options.replace?.filter((replacement) => !this.#matched.has(replacement)) ?? []
  }

  /** `agent` stands for one agent in one session, from its first request to a hand-off. */
  add(edit: HeaderEdit, agent: symbol): void {
    this.#edits.push({ edit, agent })
  }

  has(edit: HeaderEdit): boolean {
    return this.#edits.some((made) => made.edit === edit)
  }

  apply(header: Header, agent: symbol): Header {
    if (this.isEmpty) return header

    return this.#edits.reduce(
      (changed, made) => edited(changed, made.edit, made.agent === agent),
      this.#varied(header),
    )
  }

  #varied({ system, tools, config }: Header): Header {
    const { model } = this.options

    return {
      system: this.#replaced({ text: system }),
      tools: tools.map((tool) => ({
        ...tool,
        description: this.#replaced({ text: tool.description, tool: tool.name }),
      })),
      config: { ...config, ...model, params: { ...config.params, ...model?.params } },
    }
  }

  #replaced(target: Replaceable): string {
    return withReplacements(target, this.options.replace ?? [], (one) => this.#matched.add(one))
  }
}

/** The edit that turns one header into another, with only the tools that differ. */
export function editBetween(before: Header, after: Header): HeaderEdit {
  const changed = (tools: ToolSchema[], others: ToolSchema[]): ToolSchema[] =>
    tools.filter((tool) => !sameJson(tool, named(others, tool.name)))

  return {
    before: { ...before, tools: changed(before.tools, after.tools) },
    after: { ...after, tools: changed(after.tools, before.tools) },
  }
}

function named(tools: readonly ToolSchema[], name: string): ToolSchema | undefined {
  return tools.find((tool) => tool.name === name)
}

/** A prompt is edited where it is that prompt, a tool wherever it is offered, and a model wherever it is asked. */
function edited(header: Header, { before, after }: HeaderEdit, isSameAgent: boolean): Header {
  const least = isSameAgent ? LIKENESS.sameAgent : LIKENESS.otherAgent
  const isSamePrompt = likeness(header.system, before.system) >= least
  const added = after.tools.filter(
    ({ name }) => isSamePrompt && !named(before.tools, name) && !named(header.tools, name),
  )

  const tools = header.tools.flatMap((tool) => {
    const [old, made] = [named(before.tools, tool.name), named(after.tools, tool.name)]
    if (!old) return tool
    return made ? editedTool(tool, old, made) : []
  })

  return {
    system: isSamePrompt ? rebaseText(header.system, before.system, after.system) : header.system,
    tools: [...tools, ...added],
    config:
      header.config.id === before.config.id
        ? editedModel(header.config, before.config, after.config)
        : header.config,
  }
}

function editedTool(tool: ToolSchema, before: ToolSchema, after: ToolSchema): ToolSchema {
  const description =
    likeness(tool.description, before.description) >= LIKENESS.sameAgent
      ? rebaseText(tool.description, before.description, after.description)
      : tool.description

  return { ...withChanges(tool, before, after), description }
}

function editedModel(model: Model, before: Model, after: Model): Model {
  const params = withChanges(model.params, before.params, after.params)
  return { ...withChanges(model, before, after), params }
}

/** `value`, with each field that differs between `before` and `after` as `after` has it, or lacks it. */
function withChanges<T extends object>(value: T, before: T, after: T): T {
  const changed = { ...value }

  for (const name in { ...before, ...after }) {
    if (sameJson(before[name], after[name])) continue

    if (after[name] === undefined) delete changed[name]
    else changed[name] = after[name]
  }
  return changed
}
