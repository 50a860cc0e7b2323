import './notes.css'
import { Pencil } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Span } from '../../../trace/span'
import { IconButton } from '../../base/controls/button'
import { useNote } from './use-note'

/** A span's note, if it has one, wherever the cursor is. */
export function SpanNotes({ span }: { readonly span: Span }): ReactNode {
  const [text, edit] = useNote(span)
  if (text === undefined) return null

  return (
    <div className="span-note" role="note">
      <p className="prose grow">
        <b>{span.kind === 'step' ? `Note on step ${span.step}` : 'Note'}</b> <bdi>{text}</bdi>
      </p>
      <IconButton icon={Pencil} label="Change the note" onClick={edit} />
    </div>
  )
}
