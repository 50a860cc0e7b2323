import { messageOf } from '../../lib/errors'
import { parseJson, stringifyJson, tryJson } from '../../lib/json'

export function toJson(value: unknown): string {
  return stringifyJson(value, 2) ?? ''
}

/** JSON text laid out for reading, if that changes only its spacing. A long decimal, say, would be rounded. */
export function indentJson(text: string): string {
  const indented = toJson(tryJson(text))
  return indented.replace(/\s/g, '') === text.replace(/\s/g, '') ? indented : text
}

/** What was typed in a field, or nothing if it is empty. */
export function readJson(label: string, text: string): unknown {
  try {
    return text.trim() === '' ? undefined : parseJson(text)
  } catch (error) {
    throw new Error(`${label}: ${messageOf(error)}`)
  }
}

export function readNumber(text: string): number | undefined {
  return text.trim() === '' ? undefined : Number(text)
}
