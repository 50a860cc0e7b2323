import type { ReactNode } from 'react'
import type { Hit } from '../../../worker/catalog/catalog-service'
import { attempt } from '../../base/stores/notices'
import { useScreen } from '../../base/stores/screen'
import { selectSpan, useSession } from '../../base/stores/session'
import { openSession } from '../../base/stores/sessions'
import type { Row } from './rows'

const PARTS: Record<Hit['part'], string> = {
  system: 'System prompt',
  message: 'Message',
  reasoning: 'Reasoning',
  reply: 'Reply',
  call: 'Call',
  result: 'Result',
  error: 'Error',
  note: 'Note',
}

/** Opens a row's session, and selects its match if it has one. */
export async function openRow({ record, hit }: Row): Promise<void> {
  await openSession(record.id)

  const { id, view } = useSession.getState()
  const span = hit && id === record.id ? view.trace.spans[hit.span] : undefined
  if (!hit || !span) return

  selectSpan(span)
  useScreen.setState({ inspectorTab: hit.part === 'system' ? 'Request' : 'Summary' })
}

export function HitLine({ row, hit }: { readonly row: Row; readonly hit: Hit }): ReactNode {
  const { part, step, isReplaced, before, match, after } = hit

  return (
    <button type="button" className="hit clip" onClick={() => attempt(openRow(row))}>
      <b>
        {PARTS[part]}
        {step && ` at step ${step}`}
        {isReplaced && ', before your edit'}
      </b>{' '}
      {before}
      <mark>{match}</mark>
      {after}
    </button>
  )
}
