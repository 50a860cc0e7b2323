import type { Plugin } from './plugin'
import type { State } from './state'

const PLACEHOLDER = /\\\{\{|\{\{ *([\p{L}_][\p{L}\p{N}_.-]*) *\}\}/gu

export function variablesIn(template: string): string[] {
  return Array.from(template.matchAll(PLACEHOLDER)).flatMap(([, name]) => name ?? [])
}

/** Fills each `{{name}}`, in one pass. `\{{` gives literal braces. */
export function fillTemplate(
  template: string,
  values: ReadonlyMap<string, string>,
  encode = (text: string): string => text,
): string {
  return template.replace(PLACEHOLDER, (_, name: string | undefined) => {
    if (name === undefined) return '{{'

    const value = values.get(name)
    if (value !== undefined) return encode(value)

    throw new Error(
      `A prompt uses {{${name}}}, but the agent has no such variable. ` +
        `Add it, or write \\{{${name}}} to keep the braces.`,
    )
  })
}

/** Fills a prompt from `extra` or the agent's variables. */
export function fillPrompt(
  prompt: string,
  { config }: State,
  extra: Readonly<Record<string, string>> = {},
): string {
  return fillTemplate(
    prompt,
    new Map([...Object.entries(config.variables), ...Object.entries(extra)]),
  )
}

export function systemPrompt(state: State, plugins: readonly Plugin[]): string {
  const sections = plugins.flatMap((plugin) => plugin.sections?.(state) ?? [])
  return [fillPrompt(state.config.system, state), ...sections].filter(Boolean).join('\n\n')
}
