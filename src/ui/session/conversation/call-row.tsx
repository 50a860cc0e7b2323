import { type ReactNode, useMemo } from 'react'
import { heldCalls } from '../../../agent/state'
import { count } from '../../../lib/numbers'
import { type Content, textOf } from '../../../log/message'
import { glance, glanceAtResult, linesOfResult, withShortPaths } from '../../../trace/call-text'
import { argumentsOf } from '../../../trace/calls'
import { isFailure } from '../../../trace/failure'
import { askedEdits } from '../../../trace/file-edits/asked-edits'
import { fileChanges } from '../../../trace/file-edits/changes'
import type { FileEdit } from '../../../trace/file-edits/file-edit'
import { placeAmongSame } from '../../../trace/same-calls'
import type { SessionAt } from '../../../trace/session-at'
import { type CallSpan, contentAt } from '../../../trace/span'
import { Images } from '../../base/controls/images'
import { lazyPart } from '../../base/controls/lazy-part'
import { SimulatedTag } from '../../base/controls/simulated-tag'
import { useView } from '../../base/stores/session'
import { inspect } from '../../base/stores/shown-session'
import { WrongIcon } from '../wrong/mark-wrong'
import { HeldCall } from './held-call'
import { type RowProps, Tags } from './row-parts'

const diffs = () => import('../files/edit-diff')
const EditDiffs = lazyPart(async () => (await diffs()).EditDiffs, { isSoonNeeded: true })
const LineCounts = lazyPart(async () => (await diffs()).LineCounts, { isSoonNeeded: true })

/** The start of a longer result says less than its length. */
const SHORT_RESULT_LINES = 5

export function CallRow({ span, session }: RowProps<CallSpan>): ReactNode {
  const { trace, at } = session
  const { name, callId } = span.start.data
  const text = argumentsOf(span, at)
  const result = contentAt(span, at)
  const state = result ? (isFailure(result) ? 'error' : 'done') : 'pending'

  const view = useView()
  const held = view.trace === trace && heldCalls(view.state).find(({ id }) => id === callId)

  const asked = useMemo(
    () => (state === 'pending' ? askedEdits(name, text) : []),
    [state, name, text],
  )
  const edits = editsMade(span, session) ?? asked
  const paths = edits.map(({ path }) => path).join(', ')
  const words = useMemo(() => withShortPaths(paths) || glance(text), [paths, text])
  const repeat = <SameCall span={span} session={session} />

  // A diff says all that the result of an edit would.
  const isDiffEnough = edits.length > 0 && state !== 'error' && !trace.isEdited(span, at)
  const content = isDiffEnough ? undefined : result?.content
  const gist = useMemo(() => content && gistOf(content, state === 'error'), [content, state])

  return (
    <>
      <div className="call-card" data-state={state}>
        <button type="button" className="call mono" onClick={() => inspect(session.id, span)}>
          <span className="row">
            <span className="clip">
              <b>{name}</b> {words}
            </span>{' '}
            {edits.length > 0 && <LineCounts edits={edits} />}
            {gist?.kind === 'length' && <small>{gist.text}</small>}
            {state === 'error' && <span className="tag bad">failed</span>}
            {result?.simulated && <SimulatedTag />}
            {gist?.kind !== 'words' && repeat}
            <Tags span={span} session={session} />
          </span>
          {gist?.kind === 'words' && (
            <span className="row">
              <span className="clip result">→ {gist.text}</span> {repeat}
            </span>
          )}
          {result && <Images content={result.content} />}
        </button>
        {edits.length > 0 && <EditDiffs edits={edits} />}
      </div>
      {held ? (
        <HeldCall call={held} />
      ) : (
        <span className="row-actions">
          <WrongIcon sessionId={session.id} span={span} />
        </span>
      )}
    </>
  )
}

function SameCall({ span, session: { trace, at } }: RowProps<CallSpan>): ReactNode {
  const [nth, same] = placeAmongSame(trace, span, at)
  if (same < 2) return null

  return (
    <span className="tag" title="Calls with this tool and these arguments">
      same call, {nth} of {same}
    </span>
  )
}

function gistOf(content: Content, hasFailed: boolean): { kind: 'words' | 'length'; text: string } {
  const text = textOf(content)
  const lines = linesOfResult(text)

  if (!hasFailed && lines > SHORT_RESULT_LINES)
    return { kind: 'length', text: count(lines, 'line') }
  return { kind: 'words', text: glanceAtResult(text, hasFailed) }
}

function editsMade(span: CallSpan, { trace, at }: SessionAt): readonly FileEdit[] | undefined {
  const change = fileChanges(trace).byCall.get(span)
  return change && change.seq < at ? change.edits : undefined
}
