import type { Plugin } from './plugin'
import type { State } from './state'

const PLACEHOLDER = /\\\{\{|\{\{([^{}\n\r\t]+)\}\}/g
const NAME = /^[\p{L}_][\p{L}\p{N}_.-]*$/u

/** All that stands in double braces, whether or not it is a variable. */
export function placeholdersIn(template: string): string[] {
  return locatePlaceholders(template).map(({ name }) => name)
}

interface Placeholder {
  readonly name: string
  readonly start: number
  readonly end: number
  /** It can only be a variable, and so must have a value. */
  readonly isVariable: boolean
}

export function locatePlaceholders(template: string): Placeholder[] {
  return Array.from(template.matchAll(PLACEHOLDER)).flatMap(({ 0: whole, 1: inner, index }) => {
    if (inner === undefined) return []

    const name = inner.trim()
    return { name, start: index, end: index + whole.length, isVariable: NAME.test(name) }
  })
}

/** The placeholders that can only be variables, and so must have a value. */
export function variablesIn(template: string): string[] {
  return placeholdersIn(template).filter((name) => NAME.test(name))
}

/**
 * Fills each `{{name}}`, in one pass. `\{{` gives literal braces. Braces around anything but one
 * word are filled if there is a value of that name, and are otherwise text.
 */
export function fillTemplate(
  template: string,
  values: ReadonlyMap<string, string>,
  encode = (text: string): string => text,
): string {
  return template.replace(PLACEHOLDER, (whole, inner: string | undefined) => {
    if (inner === undefined) return '{{'

    const name = inner.trim()
    const value = values.get(name)
    if (value !== undefined) return encode(value)
    if (!NAME.test(name)) return whole

    throw new Error(
      `A prompt uses {{${name}}}, but the agent has no such variable. ` +
        `Add it, or write \\{{${name}}} to keep the braces.`,
    )
  })
}

/** A template that `fillTemplate` turns into just this text. */
export function asTemplate(text: string): string {
  return text.replaceAll('{{', '\\{{')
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
