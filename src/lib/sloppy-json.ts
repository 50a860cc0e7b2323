import { jsonrepair } from 'jsonrepair'
import { tryJson } from './json'

const STRING_OR_COMMENT = /"(?:[^"\\]|\\.)*"|(?<![:\w])\/\/.*|\/\*.*?\*\//g

/** A quote or a brace in a comment would hide where the object ends. */
export function withoutComments(output: string): string {
  return output.replace(STRING_OR_COMMENT, (found) => (found.startsWith('"') ? found : ''))
}

/** Reads JSON with raw line breaks, trailing commas or single quotes. */
export function tryRepairing(text: string): unknown {
  try {
    return tryJson(jsonrepair(text))
  } catch {
    return undefined
  }
}
