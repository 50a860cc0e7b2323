import { type ReactNode, useMemo } from 'react'
import { nearChanges, type WordChange, wordDiff } from '../../../lib/word-diff'
import { LongText } from './long-text'

/** A longer stretch is laid out in pieces, at the price of a line break beside it. */
const MAX_FLOWING_CHARS = 30_000

interface WordDiffProps {
  readonly before: string
  readonly after: string
  /** Shows only that text, with its own changes marked. */
  readonly side?: 'before' | 'after'
  /** Leaves out what is far from any change. */
  readonly isCut?: boolean
}

/** A text with its changed words marked. It goes inside an element that keeps white space. */
export function WordDiff({ before, after, side, isCut }: WordDiffProps): ReactNode {
  const all = useMemo(() => wordDiff(before, after), [before, after])
  const changes = isCut ? nearChanges(all) : all
  const otherSide = side && (side === 'before' ? 'added' : 'removed')

  return <MarkedWords words={changes.filter(({ kind }) => kind !== otherSide)} />
}

export function MarkedWords({ words }: { readonly words: readonly WordChange[] }): ReactNode {
  return Array.from(words.entries(), ([place, { kind, text }]) => {
    if (kind === 'same' || text === '') return <Stretch key={place} text={text} />

    const Mark = kind === 'removed' ? 'del' : 'ins'
    // A carriage return takes no room, so its mark could not be seen.
    return (
      <Mark key={place}>
        <Stretch text={text.replaceAll('\r', '␍')} />
      </Mark>
    )
  })
}

function Stretch({ text }: { readonly text: string }): ReactNode {
  return text.length > MAX_FLOWING_CHARS ? <LongText text={text} /> : text
}
