import type { AgentFile } from '../formats/agent-file'
import type { Experiment, Variant } from '../formats/experiment-file'
import { FileError } from '../formats/file-error'

const NAME_CHARS = 32

export function paragraphsOf(prompt: string): string[] {
  return prompt.split(/(?:\r?\n[ \t]*){2,}/).filter((text) => text.trim() !== '')
}

/** One variant for each part of the baseline that can be dropped. */
export function ablations(
  what: NonNullable<Experiment['ablate']>,
  baseline: Variant,
  { system, tools }: AgentFile,
): Variant[] {
  const without = (name: string, agent: object): Variant => ({
    ...baseline,
    name: `Without ${name}`,
    agent: { ...baseline.agent, ...agent },
  })
  const paragraphs = paragraphsOf(system)

  const variants =
    what === 'tools'
      ? tools
          .filter(({ enabled }) => enabled !== false)
          .map((tool) => without(tool.name, { tools: tools.filter((other) => other !== tool) }))
      : paragraphs.map((text, index) =>
          without(`¶${index + 1}: ${startOf(text)}`, {
            system: paragraphs.toSpliced(index, 1).join('\n\n'),
          }),
        )

  if (variants.length === 0)
    throw new FileError(
      `There is nothing to ablate: the agent has no ${what === 'tools' ? 'tools' : 'system prompt'}.`,
    )
  return variants
}

function startOf(paragraph: string): string {
  const line = paragraph.trim().replace(/\s+/g, ' ')
  return line.length > NAME_CHARS ? `${line.slice(0, NAME_CHARS).toWellFormed()}…` : line
}
