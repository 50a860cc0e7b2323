import type { Span } from '../../../trace/span'
import { wordsOf } from './event-words'
import './events.css'
import { memo, type ReactNode, useDeferredValue, useMemo, useState } from 'react'
import { count } from '../../../lib/numbers'
import { oneLine } from '../../../lib/shorten'
import { countBefore } from '../../../log/log'
import type { Line } from '../../../trace/trace'
import { Select } from '../../base/controls/fields'
import { Empty, Panel } from '../../base/controls/panel'
import { VirtualList } from '../../base/controls/virtual-list'
import { isPast } from '../../base/stores/cursor'
import { selectEvent, useSession, useView } from '../../base/stores/session'
import { FILTERS, findLines, isProblem, PROBLEMS } from './filters'
import { StopSearch } from './stop-search'

const BY_CONDITION = 'Stops where'
const NO_PROBLEMS =
  'No call, request or turn of this agent has failed. For repeated calls, large results and sub-agents, see the findings under Overview.'

export function EventsPanel(): ReactNode {
  const [filter, setFilter] = useState('All')
  const [typed, setTyped] = useState('')
  const query = useDeferredValue(typed)
  const isCondition = filter === BY_CONDITION

  const tools = (
    <>
      <Select
        label="Filter"
        options={[...FILTERS.keys(), BY_CONDITION]}
        value={filter}
        onChange={setFilter}
      />
      <input
        type="search"
        className="grow"
        aria-label="Search events"
        placeholder={isCondition ? 'promptTokens > 8000' : 'Search'}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
    </>
  )

  return (
    <Panel name="Events" tools={tools}>
      {isCondition ? (
        <StopSearch condition={query.trim()} />
      ) : (
        <Lines filter={filter} query={query} />
      )}
    </Panel>
  )
}

function Lines({ filter, query }: { readonly filter: string; readonly query: string }): ReactNode {
  const view = useView()
  const selected = useSession((store) => store.selection?.seq)
  const lines = useMemo(() => findLines(view.trace, filter, query), [view, filter, query])
  if (lines.length === 0)
    return <Empty>{filter === PROBLEMS && !query.trim() ? NO_PROBLEMS : 'No event matches.'}</Empty>

  const focus = selected ?? (isPast(view) ? view.at - 1 : undefined)
  const reveal = focus === undefined ? undefined : Math.max(0, countBefore(lines, focus + 1) - 1)

  return (
    <VirtualList count={lines.length} rowHeight={24} overscan={4} reveal={reveal}>
      {(index) => {
        const line = lines[index]
        if (!line) return null

        const flags = { isFuture: line.seq >= view.at, isSelected: line.seq === selected }
        return (
          <EventRow
            line={line}
            span={view.trace.ownerOf(line.seq)}
            nextSeq={lines[index + 1]?.seq}
            {...flags}
          />
        )
      }}
    </VirtualList>
  )
}

interface RowProps {
  readonly line: Line
  readonly span: Span | undefined
  readonly nextSeq: number | undefined
  readonly isFuture: boolean
  readonly isSelected: boolean
}

const EventRow = memo(function EventRow({
  line: { seq, event },
  span,
  nextSeq,
  isFuture,
  isSelected,
}: RowProps): ReactNode {
  const chunks = nextSeq === undefined ? '' : count(nextSeq - seq, 'chunk')
  const { lead, detail } = event ? wordsOf(event, span) : { lead: 'Model writes', detail: chunks }

  return (
    <button
      type="button"
      className="event"
      data-problem={event && isProblem(event)}
      data-future={isFuture}
      aria-current={isSelected}
      onClick={() => selectEvent(seq)}
    >
      <span className="event-seq">{seq}</span>
      <span className="clip grow">
        <b>{oneLine(lead)}</b> {oneLine(detail)}
      </span>
      <code className="clip">{event?.type ?? 'assistant/chunk'}</code>
    </button>
  )
})
