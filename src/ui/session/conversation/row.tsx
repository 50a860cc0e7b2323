import type { ReactNode } from 'react'
import { contentAt, type Span } from '../../../trace/span'
import { useIsDecisive } from '../cause/shown'
import { SpanNotes } from '../notes/span-notes'
import { FoldRow, SubAgentRow } from './branch-rows'
import { CallRow } from './call-row'
import { useFinding } from './find/finding'
import { useOpened } from './opened'
import type { Line, SpanLine } from './outline'
import { MarkRow, MessageRow, NodeRow } from './plain-rows'
import { ReplyRow } from './reply-row'
import type { RowProps } from './row-parts'
import { hasOwnRow } from './shown-spans'

export function Row({ line }: { readonly line: Line }): ReactNode {
  return (
    <Nested depth={line.depth}>
      {'span' in line ? (
        <SpanRow line={line} />
      ) : (
        <div
          className="talk"
          data-in-node={line.kind === 'fold' && line.fold[0]?.node !== undefined}
        >
          {line.kind === 'fold' ? <FoldRow line={line} /> : <SubAgentRow line={line} />}
        </div>
      )}
    </Nested>
  )
}

/** Draws a rule beside a row for each sub-agent that it is inside. */
function Nested({
  depth,
  children,
}: {
  readonly depth: number
  readonly children: ReactNode
}): ReactNode {
  if (depth === 0) return children

  return (
    <div className="in-sub-agent">
      <Nested depth={depth - 1}>{children}</Nested>
    </div>
  )
}

function SpanRow({ line: { kind, span, session } }: { readonly line: SpanLine }): ReactNode {
  const isSelected = useOpened(({ selected }) => selected === span)
  const isFound = useFinding(({ row }) => row === span)
  const isDecisive = useIsDecisive(span)

  return (
    <div
      className="talk"
      data-in-node={span.node !== undefined && span.kind !== 'node'}
      data-selected={isSelected}
      data-found={isFound}
      data-decisive={isDecisive || undefined}
      data-deleted={contentAt(span, session.at)?.deleted}
    >
      {isDecisive && beginsStep(span, session) && <small className="decisive">Decisive step</small>}
      {kind === 'span' && <SpanContent span={span} session={session} />}
      {span.note && <SpanNotes span={span} />}
    </div>
  )
}

/** A reply that only calls tools has no row, and its step then begins with its first call. */
function beginsStep(span: Span, session: RowProps['session']): boolean {
  if (span.kind !== 'call' || !span.request) return true
  return span.request.calls[0] === span && !hasOwnRow(span.request, session)
}

function SpanContent({ span, session }: RowProps): ReactNode {
  switch (span.kind) {
    case 'message':
      return <MessageRow span={span} session={session} />
    case 'request':
      return <ReplyRow span={span} session={session} />
    case 'call':
      return <CallRow span={span} session={session} />
    case 'node':
      return <NodeRow span={span} session={session} />
    case 'mark':
      return <MarkRow span={span} session={session} />
    default:
      return null
  }
}
