import './compare.css'
import { type ReactNode, useMemo, useState } from 'react'
import { wordDiff } from '../../../lib/word-diff'
import type { Cell, Pair } from '../../../trace/compare'
import { Button } from '../../base/controls/button'
import { LongText } from '../../base/controls/long-text'
import { excerptOf, type Words } from './excerpt'

export function PairRow({ left, right, same }: Pair): ReactNode {
  const changes = useMemo(
    () => left && left.label === right?.label && !same && wordDiff(left.text, right.text),
    [left, right, same],
  )

  const side = (cell: Cell | undefined, otherSide: 'added' | 'removed'): ReactNode => {
    if (!cell) return <div />

    const words: Words = changes
      ? changes.filter(({ kind }) => kind !== otherSide)
      : [{ kind: 'same', text: cell.text }]
    return <CellView label={cell.label} words={words} same={same} />
  }

  return (
    <div className="compare-row" data-same={same}>
      {side(left, 'added')}
      {side(right, 'removed')}
    </div>
  )
}

interface CellProps {
  readonly label: string
  readonly words: Words
  readonly same: boolean
}

function CellView({ label, words, same }: CellProps): ReactNode {
  const [isWhole, setIsWhole] = useState(false)
  const shown = isWhole ? words : excerptOf(words)

  return (
    <div className="compare-cell" dir="auto">
      <b>
        {label} {!same && <span className="tag">differs</span>}
      </b>
      <div>
        {Array.from(shown.entries(), ([place, { kind, text }]) => {
          const Stretch = kind === 'same' ? 'span' : 'mark'
          return (
            <Stretch key={place}>
              <LongText text={text} />
            </Stretch>
          )
        })}
      </div>
      {shown !== words && (
        <Button look="quiet" onClick={() => setIsWhole(true)}>
          Show all
        </Button>
      )}
    </div>
  )
}
