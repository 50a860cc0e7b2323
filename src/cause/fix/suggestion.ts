import type { Suggestion } from '../../formats/experiment-file'

/** How a suggestion stands to the text as that is now. */
export type Standing =
  | 'ready'
  | 'taken'
  /** The edit can still be made, but it was measured in another text. */
  | 'changed'
  | 'misfit'

/** The text with the edit made. Absent if what it changes is not there, or is there twice. */
export function withSuggestion(text: string, suggestion: Suggestion): string | undefined {
  const { find, with: replacement, tool } = suggestion
  if (find === '') return withAddition(text, replacement, tool === undefined ? '\n\n' : ' ')

  const place = text.indexOf(find)
  if (place < 0 || place !== text.lastIndexOf(find)) return undefined

  return text.slice(0, place) + replacement + text.slice(place + find.length)
}

function withAddition(text: string, addition: string, gap: string): string {
  const kept = text.trimEnd()
  return kept === '' ? addition : kept + gap + addition + text.slice(kept.length)
}

/** The whole text as it was measured. */
export function textAfter(suggestion: Suggestion): string {
  return withSuggestion(suggestion.before, suggestion) ?? suggestion.before
}

/** `text` is absent if the tool or the column has gone. */
export function standingOf(suggestion: Suggestion, text: string | undefined): Standing {
  if (text === undefined) return 'misfit'
  if (text === suggestion.before) return 'ready'
  if (isMadeIn(text, suggestion)) return 'taken'

  return withSuggestion(text, suggestion) === undefined ? 'misfit' : 'changed'
}

function isMadeIn(text: string, suggestion: Suggestion): boolean {
  const { before, with: replacement } = suggestion
  const times = (within: string): number => within.split(replacement).length

  return text === textAfter(suggestion) || (replacement !== '' && times(text) > times(before))
}

export function subjectOf({ tool }: Pick<Suggestion, 'tool'>): string {
  return tool === undefined ? 'the prompt' : `the description of ${tool}`
}
