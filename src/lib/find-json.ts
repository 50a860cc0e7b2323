import { tryJson } from './json'

/** Bounds the work on a reply that is full of braces which never close. */
const MAX_TRIES = 100

const TOKEN = /"(?:[^"\\]|\\.)*"|[{}]/g

/** The last JSON object in `text` that has `key`, whatever fences or prose surround it. `parse` gives nothing for what it cannot read. */
export function findJson(text: string, key: string, parse = tryJson): unknown {
  return findAllJson(text, key, parse).at(-1)
}

/** As `findJson`, but all of them, also from inside a list or an object that never ends. */
export function findAllJson(text: string, key: string, parse = tryJson): unknown[] {
  const found: unknown[] = []
  let start = text.indexOf('{')

  for (let tries = 0; start >= 0 && tries < MAX_TRIES; tries++) {
    const candidate = balancedPrefix(text.slice(start))
    const value = parse(candidate)
    const matches = value instanceof Object && key in value

    if (matches) found.push(value)
    start = text.indexOf('{', start + (matches ? candidate.length : 1))
  }
  return found
}

function balancedPrefix(text: string): string {
  let depth = 0

  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === '{') depth++
    if (token === '}' && --depth === 0) return text.slice(0, index + 1)
  }
  return ''
}
