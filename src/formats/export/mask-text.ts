import { anyOf } from '../../lib/any-of'
import { tryJson } from '../../lib/json'

/** Plain letters, so that it is still valid in a tool's name or a URL. */
const MASK = 'MASKED'

const JSON_STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g

/** Finds a string in any letter case, with each of its characters plain or escaped. */
export function patternOf(text: string): RegExp {
  const forms = new Set([text, text.normalize('NFC'), text.normalize('NFD')])
  const sources = Array.from(forms, (form) => Array.from(form, sourceOf).join(''))

  return new RegExp(sources.join('|'), 'gi')
}

function sourceOf(char: string): string {
  if (/\w/.test(char)) return char

  const spellings = new Set([char, char.toLowerCase(), char.toUpperCase()].flatMap(spellingsOf))
  return anyOf(spellings)
}

/** As it can stand in a URL, in a call's arguments, which are JSON text, and in JSON inside those. */
function spellingsOf(char: string): string[] {
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1)
  const inAscii = char.replace(
    /./gs,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
  const escapes = [char === '/' ? '\\/' : inJson(char), inAscii]
  const inUrl = [encodeURIComponent(char.toWellFormed()), char === ' ' ? '+' : char]

  return [char, ...escapes, ...escapes.map(inJson), ...inUrl]
}

export function isMatched(text: string, patterns: readonly RegExp[]): boolean {
  return patterns.some((pattern) => text.search(pattern) >= 0)
}

/** Matches that overlap become one mask, so that no part of either is left. */
export function maskText(given: string, patterns: readonly RegExp[]): string {
  if (!isMatched(given, patterns)) return given

  const text = withNumbersQuoted(given, patterns)
  const matches = patterns.flatMap((pattern) => [...text.matchAll(pattern)])
  let masked = ''
  let end = 0

  for (const { index, 0: found } of matches.sort((a, b) => a.index - b.index)) {
    if (index >= end) masked += text.slice(end, index) + MASK
    end = Math.max(end, index + found.length)
  }
  return masked + text.slice(end)
}

/** In a JSON text, a number that is to be masked becomes a string, so that the text is still JSON. */
function withNumbersQuoted(text: string, patterns: readonly RegExp[]): string {
  if (!/^\s*[[{]/.test(text) || tryJson(text) === undefined) return text

  return text.replace(JSON_STRING_OR_NUMBER, (token) =>
    !token.startsWith('"') && isMatched(token, patterns) ? `"${token}"` : token,
  )
}
