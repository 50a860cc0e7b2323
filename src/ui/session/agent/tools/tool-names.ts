import { type Breakpoint, debugSlice } from '../../../../debugger/state'
import type { AgentFile } from '../../../../formats/agent-file'
import { promptsIn } from '../../../../formats/prompt-history'
import { sameJson } from '../../../../lib/json'
import type { Model } from '../../../../log/request'
import type { ToolEntry } from '../../../../tools/entries'
import { changeBreakpoints } from '../../../base/stores/debugging'
import { notify } from '../../../base/stores/notices'
import { useSession } from '../../../base/stores/session'

interface Renaming {
  readonly from: string
  readonly to: string
}

/** The change that gives an agent these tools. A setting that names a tool follows its renaming, and goes with it. */
export function withTools(
  agent: AgentFile,
  tools: ToolEntry[],
  renaming?: Renaming,
): Partial<AgentFile> {
  const follow = (name: string): string | undefined => {
    if (name === renaming?.from) return renaming.to

    const isIn = (list: ToolEntry[]): boolean => list.some((tool) => tool.name === name)
    return isIn(agent.tools) && !isIn(tools) ? undefined : name
  }

  const model = withChoice(agent.model, follow)
  const exempt = agent.stall.exempt.flatMap((name) => follow(name) ?? [])

  return {
    tools,
    ...(!sameJson(model, agent.model) && { model }),
    ...(!sameJson(exempt, agent.stall.exempt) && { stall: { ...agent.stall, exempt } }),
  }
}

function withChoice(model: Model, follow: (name: string) => string | undefined): Model {
  if (typeof model.toolChoice !== 'object') return model

  const name = follow(model.toolChoice.name)
  return { ...model, toolChoice: name === undefined ? undefined : { name } }
}

/** Moves a renamed tool's breakpoint, and points out the texts that still have the old name. */
export function followRenaming(agent: AgentFile, { from, to }: Renaming): void {
  const { breakpoints } = debugSlice.of(useSession.getState().view.trace.head)
  const isOn = (name: string, { kind, value }: Breakpoint): boolean =>
    kind === 'tool' && value === name
  const mentions = mentionsOf(from, agent)

  if (breakpoints.some((breakpoint) => isOn(from, breakpoint))) {
    changeBreakpoints((list) =>
      list
        .filter((breakpoint) => !isOn(to, breakpoint))
        .map((breakpoint) => (isOn(from, breakpoint) ? { ...breakpoint, value: to } : breakpoint)),
    )
  }
  if (mentions.length > 0) notify({ text: `${from} is still named in ${mentions.join(' and ')}.` })
}

/** The prompts and hooks that have a tool's name as a word. Only the user can tell what it means there. */
function mentionsOf(name: string, agent: AgentFile): string[] {
  const texts = [
    ...Array.from(promptsIn(agent), ([setting, text]) => ({
      place: setting === 'system' ? 'the system prompt' : setting,
      text,
    })),
    ...agent.hooks.map((hook) => ({ place: `the hook ${hook.name}`, text: hook.code })),
  ]

  return texts.filter(({ text }) => text.split(/[^\w-]+/).includes(name)).map(({ place }) => place)
}
