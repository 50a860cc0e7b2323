import { type ReactNode, useMemo, useState } from 'react'
import { Button } from '../../base/controls/button'
import { LongText } from '../../base/controls/long-text'
import type { Cell, Pair } from './align'
import { shorten, splitAtDifference } from './excerpt'

export function PairRow({ left, right, same }: Pair): ReactNode {
  return (
    <div className="compare-row" data-same={same}>
      {left ? <CellView cell={left} other={right} same={same} /> : <div />}
      {right ? <CellView cell={right} other={left} same={same} /> : <div />}
    </div>
  )
}

interface CellProps {
  readonly cell: Cell
  readonly other: Cell | undefined
  readonly same: boolean
}

function CellView({ cell: { label, text }, other, same }: CellProps): ReactNode {
  const [isWhole, setIsWhole] = useState(false)
  const against = other?.label === label && !same ? other.text : undefined

  const whole = useMemo(() => splitAtDifference(text, against ?? ''), [text, against])
  const shown = isWhole ? whole : shorten(whole)
  const Differing = against === undefined ? 'span' : 'mark'

  return (
    <div className="compare-cell" dir="auto">
      <b>
        {label} {!same && <span className="tag">differs</span>}
      </b>
      <div>
        <LongText text={shown.before} />
        <Differing>
          <LongText text={shown.differing} />
        </Differing>
        <LongText text={shown.after} />
      </div>
      {shown !== whole && (
        <Button look="quiet" onClick={() => setIsWhole(true)}>
          Show all
        </Button>
      )}
    </div>
  )
}
