import type { Plugin } from './plugin'
import type { State } from './state'

const PLACEHOLDER = /\\\{\{|\{\{ *([\p{L}_][\p{L}\p{N}_.-]*) *\}\}/gu

/** Fills each `{{name}}` from `extra` or the agent's variables. `\{{` gives literal braces. */
export function fillPrompt(
  prompt: string,
  { config }: State,
  extra: Readonly<Record<string, string>> = {},
): string {
  const values = new Map([...Object.entries(config.variables), ...Object.entries(extra)])

  return prompt.replace(PLACEHOLDER, (_, name: string | undefined) => {
    const value = name === undefined ? '{{' : values.get(name)
    if (value !== undefined) return value

    throw new Error(
      `A prompt uses {{${name}}}, but the agent has no such variable. ` +
        `Add it, or write \\{{${name}}} to keep the braces.`,
    )
  })
}

export function systemPrompt(state: State, plugins: readonly Plugin[]): string {
  const sections = plugins.flatMap((plugin) => plugin.sections?.(state) ?? [])
  return [fillPrompt(state.config.system, state), ...sections].filter(Boolean).join('\n\n')
}
