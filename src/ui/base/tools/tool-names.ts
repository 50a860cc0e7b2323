import type { AgentFile } from '../../../formats/agent-file'
import { promptsIn } from '../../../formats/prompt-history'
import { sameJson } from '../../../lib/json'
import type { Model } from '../../../log/request'
import type { ToolEntry } from '../../../tools/entries'
import { notify } from '../stores/notices'
import type { Renaming } from './tool-owner'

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

/** Points out the texts that still have a renamed tool's old name. */
export function noteMentions(agent: AgentFile, { from }: Renaming): void {
  const mentions = mentionsOf(from, agent)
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
