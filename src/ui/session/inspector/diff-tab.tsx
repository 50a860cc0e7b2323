import type { ReactNode } from 'react'
import { recordingSlice } from '../../../debugger/recording'
import { Empty } from '../../base/controls/panel'
import { ValueDiff } from '../../base/controls/value-diff'
import { useSession, useView, type View } from '../../base/stores/session'
import { bodyOf, originalOf, previousOf, type Rebuilt, requestOf } from './rebuilt'
import { NO_REQUEST } from './request-tab'
import { useSubject } from './subject'

interface Comparison {
  readonly title: string
  readonly before: string
}

export function DiffTab(): ReactNode {
  const view = useView()
  const rebuilt = requestOf(useSubject(), view)
  const isAtCursor = useSession((store) => store.selection === undefined)
  const { events } = recordingSlice.of(view.state)

  if (events && isAtCursor) {
    const title = 'The next event, against the recorded one'
    return <Compared title={title} before={events.recorded} after={events.replayed} />
  }
  if (!rebuilt) return NO_REQUEST

  const comparison = comparisonFor(rebuilt, view)
  if (!comparison) return <Empty>This is the first {rebuilt.request.purpose} request.</Empty>
  return <Compared key={rebuilt.seq} {...comparison} after={bodyOf(rebuilt)} />
}

function comparisonFor(rebuilt: Rebuilt, { trace, state }: View): Comparison | undefined {
  const original = originalOf(rebuilt, trace)
  if (original) return { title: 'Against the original request', before: original }

  const recorded = rebuilt.span ? undefined : recordingSlice.of(state).recordedBody
  if (recorded !== undefined) return { title: 'Against the recorded request', before: recorded }

  const previous = previousOf(rebuilt, trace)
  const title = `Against the ${rebuilt.request.purpose} request before`
  return previous && { title, before: bodyOf(previous) }
}

function Compared({ title, before, after }: Comparison & { readonly after: string }): ReactNode {
  return (
    <div className="scroller stack padded">
      <h3>{title}</h3>
      <ValueDiff before={before} after={after} />
    </div>
  )
}
