import { Fragment, type ReactNode, useMemo, useState } from 'react'
import { count, formatTokens } from '../../../lib/numbers'
import { oneLine } from '../../../lib/shorten'
import { Button } from '../../base/controls/button'
import { useScreen } from '../../base/stores/screen'
import { selectEvent, useView } from '../../base/stores/session'
import { firstShown, type Part, partsOf, sharedPrefix } from './parts'
import { previousOf, type Rebuilt } from './rebuilt'

const MORE_PARTS = 200

/** Who put each part there, and where a provider's cache of the last request stops helping. */
export function PartList({ rebuilt }: { readonly rebuilt: Rebuilt }): ReactNode {
  const { trace } = useView()
  const [more, setMore] = useState({ earlier: 0, later: 0 })

  const { parts, shared, isBroken } = useMemo(() => {
    const before = previousOf(rebuilt, trace)
    const [parts, previous] = [partsOf(rebuilt, trace), before && partsOf(before, trace)]
    const shared = previous && sharedPrefix(parts, previous)
    return { parts, shared, isBroken: shared !== previous?.length }
  }, [rebuilt, trace])

  const first = firstShown(parts, shared)
  const start = Math.max(first.prompt, first.start - more.earlier)
  const end = Math.min(parts.length, first.end + more.later)

  const rows = (from: number, to: number): ReactNode =>
    Array.from(parts.slice(from, to).entries(), ([nth, part]) => (
      <Fragment key={from + nth}>
        {from + nth === shared && <PrefixEnd isBroken={isBroken} />}
        <PartRow part={part} />
      </Fragment>
    ))

  const gap = (side: keyof typeof more, hidden: number): ReactNode =>
    hidden > 0 && (
      <li>
        <Button look="quiet" onClick={() => setMore({ ...more, [side]: more[side] + MORE_PARTS })}>
          Show {hidden > MORE_PARTS && `${MORE_PARTS} of `}
          {count(hidden, `${side} part`)}
        </Button>
      </li>
    )

  return (
    <ol className="parts" aria-label="Parts of the request">
      {rows(0, first.prompt)}
      {gap('earlier', start - first.prompt)}
      {rows(start, end)}
      {gap('later', parts.length - end)}
    </ol>
  )
}

function PrefixEnd({ isBroken }: { readonly isBroken: boolean }): ReactNode {
  return (
    <li className="prefix-end" data-broken={isBroken}>
      {isBroken
        ? 'Differs from the last request here, which breaks caching'
        : 'New since the last request'}
    </li>
  )
}

function PartRow({ part }: { readonly part: Part }): ReactNode {
  const { group, source, text, tokens, seq } = part

  const show = (): void => {
    selectEvent(seq ?? 0)
    useScreen.setState({ inspectorTab: 'Summary' })
  }

  return (
    <li>
      <button type="button" className="row" disabled={seq === undefined} onClick={show}>
        <i data-part={group} />
        <span className="clip grow">
          <b>{source}</b> {oneLine(text, 120)}
        </span>
        <small>~{formatTokens(Math.round(tokens))}</small>
      </button>
    </li>
  )
}
