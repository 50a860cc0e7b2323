import './find.css'
import { X } from 'lucide-react'
import {
  type KeyboardEvent,
  type ReactNode,
  type RefObject,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
} from 'react'
import type { TextRange } from '../../../../lib/find-text'
import { throttle } from '../../../../lib/throttle'
import { IconButton } from '../../../base/controls/button'
import { FindBar, useFind } from '../../../base/controls/find-bar'
import { useShownSession } from '../../../base/stores/shown-session'
import { revealRow } from '../opened'
import { closeFind, useFinding } from './finding'
import { around, type Passage, passagesOf, placeOf } from './passages'
import { useHighlight } from './use-highlight'

/** A session that keeps changing is searched again this often, and not at each draw. */
const SEARCH_GAP_MS = 1000

function textsOf(passages: readonly Passage[]): [string, string][] {
  return passages.map(({ text }, place) => [`${place}`, text])
}

export function Find({ panel }: { readonly panel: RefObject<HTMLElement | null> }): ReactNode {
  const passages = usePassages()
  const find = useFind(passages, textsOf)
  const match = find.found.current
  const passage = match && passages[Number(match.place)]

  useHighlight(panel, find.query)

  const showMatch = useEffectEvent((..._causes: unknown[]) => {
    useFinding.setState({ row: passage?.span })
    if (passage)
      revealRow(
        passage.span,
        passage.within.map(({ id }) => id),
      )
  })
  useEffect(() => showMatch(passage?.span, match?.start), [passage?.span, match?.start])

  const bar = useRef<HTMLElement>(null)
  const requests = useFinding((store) => store.requests)
  useEffect(() => {
    if (requests > 0) bar.current?.querySelector('input')?.select()
  }, [requests])

  /** The keyboard goes on from the match. */
  const close = (): void => {
    const next = ['[data-found=true] button', 'textarea'].map((what) =>
      panel.current?.querySelector<HTMLElement>(what),
    )
    next.find(Boolean)?.focus({ preventScroll: true })
    closeFind()
  }
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    if (key === 'Escape') close()
  }

  return (
    <search ref={bar} className="find" onKeyDown={onKeyDown}>
      <div className="row">
        <FindBar label="Find in the conversation" find={find} />
        <IconButton icon={X} label="Close Find" onClick={close} />
      </div>
      {match && passage && <Excerpt passage={passage} match={match} />}
    </search>
  )
}

function usePassages(): readonly Passage[] {
  const session = useShownSession()
  const [searched, setSearched] = useState(session)
  const latest = useRef(session)
  const [catchUp] = useState(() => throttle(() => setSearched(latest.current), SEARCH_GAP_MS))

  useEffect(() => {
    latest.current = session
    catchUp()
  }, [session, catchUp])

  return useMemo(() => passagesOf(searched), [searched])
}

/** A row shows only the start of a long text, so the match is quoted here. */
function Excerpt({
  passage,
  match,
}: {
  readonly passage: Passage
  readonly match: TextRange
}): ReactNode {
  const [before, found, after] = around(passage.text, match)

  return (
    <div className="excerpt">
      <p className="clip muted">{placeOf(passage)}</p>
      <p className="mono" dir="auto">
        {before}
        <mark>{found}</mark>
        {after}
      </p>
    </div>
  )
}
