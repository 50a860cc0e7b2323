import { sha256 } from '@noble/hashes/sha2.js'
import { hex } from '@scure/base'
import type * as z from 'zod'

/** The value of a JSON text, or `undefined` if it is not JSON. */
export function tryJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** Models send nothing at all for a call without arguments. */
export function parseArguments(text: string): unknown {
  return text.trim() === '' ? {} : tryJson(text)
}

/** JSON with every object's keys in order. */
export function canonicalJson(value: unknown, indent?: number): string | undefined {
  return JSON.stringify(value, sortKeys, indent)
}

function sortKeys(_: string, value: unknown): unknown {
  if (!(value instanceof Object) || Array.isArray(value)) return value
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
}

export function sameJson(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b)
}

/** A schema's first complaint, with the path of the value that it is about. */
export function firstIssue({ issues: [issue] }: z.core.$ZodError): string {
  const path = issue?.path.join('.')
  return `${path ? `${path}: ` : ''}${issue?.message}`
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

const utf8 = new TextEncoder()

/** A short name for some content. */
export function digest(...parts: (string | Uint8Array)[]): string {
  const hash = sha256.create()
  for (const part of parts) hash.update(typeof part === 'string' ? utf8.encode(part) : part)
  return hex.encode(hash.digest()).slice(0, 24)
}
