const ESCAPE_OR_CHARACTER = /\\.|./gsu
const CHARACTER_CLASS = /^\\[dsw]$/i
const ESCAPED_PUNCTUATION = /^\\[^a-z\d]$/iu

/**
 * A pattern in a form that the `u` flag accepts, or nothing if there is none. That flag refuses
 * what most other engines read as plain characters, such as the hyphens in `\-` and `[\w-.]`.
 */
export function unicodePattern(pattern: string): string | undefined {
  return [pattern, withCodePoints(pattern)].find(compiles)
}

function withCodePoints(pattern: string): string {
  const tokens = pattern.match(ESCAPE_OR_CHARACTER) ?? []
  const isClassAt = (index: number): boolean => CHARACTER_CLASS.test(tokens[index] ?? '')

  const written = tokens.map((token, index) => {
    if (token === '-' && (isClassAt(index - 1) || isClassAt(index + 1))) return '\\x2d'
    return ESCAPED_PUNCTUATION.test(token) ? `\\u{${token.codePointAt(1)?.toString(16)}}` : token
  })
  return written.join('')
}

function compiles(pattern: string): boolean {
  try {
    RegExp(pattern, 'u')
    return true
  } catch {
    return false
  }
}
