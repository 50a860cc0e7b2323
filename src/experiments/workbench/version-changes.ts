import { type AgentFile, agentSchema } from '../../formats/agent-file'
import type { Experiment, Version } from '../../formats/experiment-file'
import { sameJson } from '../../lib/json'
import { count } from '../../lib/numbers'
import { head } from '../../lib/shorten'
import { textChanges } from '../../lib/text-changes'
import type { ToolEntry } from '../../tools/entries'
import { settingsIn } from './column-settings'

const QUOTED_CHARS = 40
const NAMED_TOOLS = 3

/** What each version has changed from the one before it, in a few words, by its number. */
export function versionChanges(experiment: Experiment): Map<number, string> {
  const { versions = [] } = experiment

  return new Map(
    versions.map((version, place) => {
      const before = versions[place - 1]
      const change = before ? changeBetween(experiment, before, version) : 'The first version'
      return [version.number, change]
    }),
  )
}

function changeBetween(experiment: Experiment, before: Version, after: Version): string {
  const [old, now] = [before, after].map(
    ({ number }) =>
      agentSchema.safeParse(settingsIn(experiment, { name: '', version: number })).data,
  )
  const replaced = (after.replace ?? [])
    .filter((one) => !before.replace?.some((other) => sameJson(one, other)))
    .flatMap(({ find, with: text }) => wordsChanged(find, text))
  const dropped = (before.replace?.length ?? 0) - (after.replace?.length ?? 0)

  const changes = [
    ...replaced,
    ...(dropped > 0 ? [`${count(dropped, 'change')} taken back`] : []),
    ...(old && now ? settingsChanged(old, now) : []),
  ]
  return changes.join('; ') || 'Other settings'
}

function settingsChanged(before: AgentFile, after: AgentFile): string[] {
  const { system, tools, model, ...others } = after
  const old: Record<string, unknown> = before
  const keys = Object.entries(others).flatMap(([key, value]) =>
    sameJson(value ?? null, old[key] ?? null) ? [] : key,
  )

  return [...wordsChanged(before.system, system), ...toolsChanged(before.tools, tools), ...keys]
}

function wordsChanged(before: string, after: string): string[] {
  const [first, ...others] = textChanges(before, after)
  if (!first) return []

  const [removed, added] = [first.removed, after.slice(first.from, first.to)].map(quoted)
  const change =
    removed && added
      ? `${removed} → ${added}`
      : (added && `Added ${added}`) || (removed && `Removed ${removed}`) || 'Spacing'

  return [others.length > 0 ? `${change}, and ${others.length} more` : change]
}

function quoted(text: string): string {
  const words = text.trim().replace(/\s+/g, ' ')
  return words && `“${head(words, QUOTED_CHARS)}”`
}

function toolsChanged(before: readonly ToolEntry[], after: readonly ToolEntry[]): string[] {
  const named = (tools: readonly ToolEntry[], name: string): ToolEntry | null =>
    tools.find((tool) => tool.name === name) ?? null
  const names = [...new Set([...after, ...before].map(({ name }) => name))].filter(
    (name) => !sameJson(named(before, name), named(after, name)),
  )

  if (names.length === 0) return []
  return [names.length > NAMED_TOOLS ? count(names.length, 'tool') : names.join(', ')]
}
