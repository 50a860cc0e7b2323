import { stringifyJson } from '../../../lib/json'
import { type Content, textOf } from '../../../log/message'

/** Two contents as texts to compare: their words, or JSON if either has calls, images or reasoning. */
export function comparable(before: Content, after: Content): { before: string; after: string } {
  const isText = [...before, ...after].every(({ type }) => type === 'text')
  const write = (content: Content): string => (isText ? textOf(content) : stringifyJson(content))

  return { before: write(before), after: write(after) }
}
