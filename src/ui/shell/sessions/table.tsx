import { useVirtualizer } from '@tanstack/react-virtual'
import { ArrowDown, ArrowUp } from 'lucide-react'
import { type MouseEvent, type ReactNode, useLayoutEffect, useRef } from 'react'
import { attempt } from '../../base/stores/notices'
import { nameOf } from '../../base/stores/sessions'
import { COLUMNS, type Column } from './columns'
import { HitLine, openRow } from './hit-line'
import { pickRow, setPicked, usePicked } from './picked'
import type { Row } from './rows'

const ROW_PX = 41
const HEAD_PX = 30

interface Sorting {
  readonly sort: string | undefined
  readonly onSort: (sort: string | undefined) => void
}

interface TableProps extends Sorting {
  readonly rows: readonly Row[]
  /** Names the search and the order. Another view starts at the top, and the same one where it was left. */
  readonly view: string
}

let lastPlace = { view: '', top: 0 }

/** Draws only the rows in view. */
export function Table({ rows, view, ...sorting }: TableProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null)
  const picked = usePicked((store) => store.ids)
  const pickedRows = rows.filter(({ record }) => picked.has(record.id)).length
  const isAllPicked = pickedRows > 0 && pickedRows === rows.length

  const list = useVirtualizer({
    count: rows.length,
    overscan: 8,
    estimateSize: () => ROW_PX,
    getScrollElement: () => scroller.current,
    scrollPaddingStart: HEAD_PX,
    useFlushSync: false,
  })

  useLayoutEffect(() => {
    scroller.current?.scrollTo({ top: lastPlace.view === view ? lastPlace.top : 0 })
  }, [view])

  const items = list.getVirtualItems()
  return (
    <div
      ref={scroller}
      className="scroller"
      onScroll={({ currentTarget }) => {
        lastPlace = { view, top: currentTarget.scrollTop }
      }}
    >
      <table className="sessions-table" aria-label="Sessions">
        <thead>
          <tr>
            <th data-column="pick">
              <input
                type="checkbox"
                aria-label="Pick all"
                checked={isAllPicked}
                ref={(box) => {
                  if (box) box.indeterminate = pickedRows > 0 && !isAllPicked
                }}
                onChange={() => setPicked(rows, !isAllPicked)}
              />
            </th>
            {COLUMNS.map((column) => (
              <Heading key={column.id} column={column} {...sorting} />
            ))}
          </tr>
        </thead>
        <Gap height={items[0]?.start ?? 0} />
        {items.map(({ index }) => {
          const row = rows[index]
          return (
            row && (
              <tbody key={row.record.id} data-index={index} ref={list.measureElement}>
                <Lines
                  row={row}
                  isPicked={picked.has(row.record.id)}
                  onPick={(isRange) => pickRow(rows, row, isRange)}
                />
              </tbody>
            )
          )
        })}
        <Gap height={list.getTotalSize() - (items.at(-1)?.end ?? 0)} />
      </table>
    </div>
  )
}

/** Stands for the rows that are not drawn. */
function Gap({ height }: { readonly height: number }): ReactNode {
  return <tbody aria-hidden style={{ display: 'block', height }} />
}

/** A click sorts by the column, a second turns the order round, and a third gives the list's own order back. */
function Heading({ column, sort, onSort }: Sorting & { readonly column: Column }): ReactNode {
  const { id, title, isFigure } = column
  const orders = isFigure ? [`-${id}`, id] : [id, `-${id}`]
  const place = orders.indexOf(sort ?? '')
  const [direction, Arrow] =
    sort === id ? (['ascending', ArrowUp] as const) : (['descending', ArrowDown] as const)

  return (
    <th data-column={id} data-figure={isFigure} aria-sort={place < 0 ? undefined : direction}>
      <button type="button" data-repeats onClick={() => onSort(orders[place + 1])}>
        {title}
        {place >= 0 && <Arrow aria-hidden />}
      </button>
    </th>
  )
}

interface LinesProps {
  readonly row: Row
  readonly isPicked: boolean
  readonly onPick: (isRange: boolean) => void
}

function Lines({ row, isPicked, onPick }: LinesProps): ReactNode {
  const open = (event: MouseEvent): void => {
    const isPicking = event.target instanceof Element && event.target.closest('[data-column=pick]')
    const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey)
    if (isPicking || !isPlain || getSelection()?.isCollapsed === false) return

    event.preventDefault()
    attempt(openRow(row))
  }

  return (
    <>
      <tr onClick={open}>
        <td data-column="pick">
          <label>
            <input
              type="checkbox"
              aria-label={`Pick ${nameOf(row.record)}`}
              checked={isPicked}
              onChange={({ nativeEvent }) =>
                onPick('shiftKey' in nativeEvent && nativeEvent.shiftKey === true)
              }
            />
          </label>
        </td>
        {COLUMNS.map(({ id, isFigure, cell }) => (
          <td key={id} data-column={id} data-figure={isFigure}>
            {cell(row)}
          </td>
        ))}
      </tr>
      {row.hit && (
        <tr className="hit-row">
          <td colSpan={COLUMNS.length + 1}>
            <HitLine row={row} hit={row.hit} />
          </td>
        </tr>
      )}
    </>
  )
}
