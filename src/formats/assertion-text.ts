import { ASSERTION_TYPES } from './assertion'

/** promptfoo's types that we lack. A cell that starts with one must be refused, and not taken for a text to equal. */
const OTHER_TYPES = [
  'i?contains-[a-z]+',
  'is-[a-z-]+',
  '(?:context|model-graded|trace|perplexity|rouge|tool-call)-[a-z0-9-]+',
  '(?:trajectory|similar):[a-z-]+',
  '[a-z]+-(?:rubric|relevance)',
  'starts-with|word-count|finish-reason|skill-used|g-eval',
  'bleu|gleu|meteor|levenshtein|similar|perplexity|classifier|factuality',
  'moderation|guardrails|python|ruby|webhook|pi(?=[:(])',
]
const SHORT_NAMES = new Map([
  ['fn', 'javascript'],
  ['eval', 'javascript'],
  ['grade', 'llm-rubric'],
])

const TYPE = [...ASSERTION_TYPES, ...OTHER_TYPES, '(?:fn|eval|grade)(?=:)'].join('|')
const CELL = new RegExp(`^(not-)?(${TYPE})(?:\\(([^()]*)\\))?(?::(.*))?$`, 's')

/** Reads a cell such as `contains: wren` or `llm-rubric(0.8): Is polite`. One with no type is a text to equal. */
export function assertionInCell(cell: string): unknown {
  return typedAssertionIn(cell) ?? { type: 'equals', value: cell.trim() }
}

/** As `assertionInCell`, but gives nothing for a text with no type. */
export function typedAssertionIn(text: string): unknown {
  const [, not = '', name, threshold, value] = CELL.exec(text.trim()) ?? []
  if (name === undefined) return undefined

  return { type: not + (SHORT_NAMES.get(name) ?? name), value: value?.trim(), threshold }
}
