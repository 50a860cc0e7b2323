import './compare.css'
import { type ReactNode, useEffect, useMemo, useState } from 'react'
import { count, formatDuration } from '../../../lib/numbers'
import { oneLine } from '../../../lib/shorten'
import { Log } from '../../../log/log'
import { textOf } from '../../../log/message'
import { planOf } from '../../../plugins/plan/state'
import { describeModel } from '../../../providers/apis'
import { align } from '../../../trace/compare'
import { totalsOf } from '../../../trace/totals'
import { Trace } from '../../../trace/trace'
import type { SessionRecord } from '../../../worker/api'
import { Dialog } from '../../base/controls/dialog'
import { Facts } from '../../base/controls/facts'
import { Empty } from '../../base/controls/panel'
import { VirtualList } from '../../base/controls/virtual-list'
import { attempt } from '../../base/stores/notices'
import { useSession, useView } from '../../base/stores/session'
import { currentRecord, nameOf, useSessionList } from '../../base/stores/sessions'
import { worker } from '../../base/stores/worker'
import { PairRow } from './pair-row'

const ANSWER_CHARS = 160

const MEASURES: Record<string, (trace: Trace) => string> = {
  Answer({ head }) {
    const reply = head.surface.items.findLast(({ message }) => message.role === 'assistant')
    return oneLine(textOf(reply?.message.content ?? []), ANSWER_CHARS) || 'None'
  },
  Model: ({ head }) => describeModel(head.config.model),
  Plan: ({ head }) =>
    planOf(head)
      ?.nodes.map(({ id }) => id)
      .join(', ') ?? 'None',
  Work: (trace) => {
    const { steps, calls } = totalsOf(trace, Infinity)
    return `${count(steps, 'step')} · ${count(calls, 'call')}`
  },
  Tokens: ({ head: { usage } }) =>
    `${usage.inputTokens.toLocaleString('en')} in · ${usage.outputTokens.toLocaleString('en')} out`,
  Time: ({ elapsed }) => formatDuration(elapsed),
}

/** A session's trace as it is now, once it has been read. */
function useTrace(id: string | undefined): Trace | undefined {
  const [trace, setTrace] = useState<Trace>()

  useEffect(() => {
    let isCurrent = true
    if (id)
      attempt(worker.read(id).then((entries) => isCurrent && setTrace(new Trace(new Log(entries)))))

    return () => {
      isCurrent = false
      setTrace(undefined)
    }
  }, [id])

  return trace
}

function Frame({ children }: { readonly children: ReactNode }): ReactNode {
  return (
    <Dialog
      size="wide"
      title="Compare"
      description="Two sessions side by side, from where they diverge."
    >
      {children}
    </Dialog>
  )
}

interface PairProps {
  readonly left: SessionRecord
  readonly right: SessionRecord
}

export function ComparePairDialog({ left, right }: PairProps): ReactNode {
  const other = useTrace(left.id)
  const trace = useTrace(right.id)
  const view = useMemo(() => trace && { trace }, [trace])

  return (
    <Frame>
      <div className="compare-row">
        <b className="clip">{nameOf(left)}</b>
        <b className="clip">{nameOf(right)}</b>
      </div>
      {other && view && <Comparison other={other} view={view} />}
    </Frame>
  )
}

/** Compares the session on screen with one that the user chooses. */
export function CompareDialog(): ReactNode {
  const id = useSession((store) => store.id)
  const others = useSessionList((store) => store.records).filter((record) => record.id !== id)
  const relative = others.find(
    (record) =>
      record.id === currentRecord()?.parent?.id ||
      (record.parent?.id === id && !record.parent.kind),
  )
  const [otherId, setOtherId] = useState((relative ?? others[0])?.id)
  const other = useTrace(otherId)
  const view = useView()

  return (
    <Frame>
      {otherId === undefined ? (
        <Empty>There is no other session yet. Fork this one, change something, and run on.</Empty>
      ) : (
        <div className="compare-row">
          <select
            aria-label="Compare with"
            value={otherId}
            onChange={(event) => setOtherId(event.target.value)}
          >
            {others.map((record) => (
              <option key={record.id} value={record.id}>
                {nameOf(record)}
              </option>
            ))}
          </select>
          <b className="clip">{nameOf(currentRecord())} (this session)</b>
        </div>
      )}
      {other && <Comparison other={other} view={view} />}
    </Frame>
  )
}

interface ComparisonProps {
  readonly other: Trace
  /** A new object stands for each change to its trace. */
  readonly view: { readonly trace: Trace }
}

function describeShared(items: number): string {
  return items > 0
    ? `They share their first ${count(items, 'item')}.`
    : 'They differ from the start.'
}

function Comparison({ other, view }: ComparisonProps): ReactNode {
  const { shared, pairs } = useMemo(() => align(other, view.trace), [other, view])

  const measures = (trace: Trace): Record<string, string> =>
    Object.fromEntries(Object.entries(MEASURES).map(([name, measure]) => [name, measure(trace)]))

  return (
    <>
      <div className="compare-row">
        <Facts facts={measures(other)} />
        <Facts facts={measures(view.trace)} />
      </div>
      <p className="compare-shared">
        {pairs.length === 0 ? 'The conversations are the same.' : describeShared(shared)}
      </p>
      <VirtualList count={pairs.length} rowHeight={56} overscan={20} reveal={0}>
        {(index) => pairs[index] && <PairRow {...pairs[index]} />}
      </VirtualList>
    </>
  )
}
