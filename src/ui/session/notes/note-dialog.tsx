import { type ReactNode, useState } from 'react'
import { setNote, subjectOf } from '../../../trace/notes'
import type { Span } from '../../../trace/span'
import type { Trace } from '../../../trace/trace'
import { Button } from '../../base/controls/button'
import { Dialog } from '../../base/controls/dialog'
import { Form, submitOnCtrlEnter } from '../../base/controls/form'
import { notify } from '../../base/stores/notices'
import { closeDialog } from '../../base/stores/screen'
import { inOrder } from '../../base/stores/session'
import { worker } from '../../base/stores/worker'

interface NoteDialogProps {
  readonly sessionId: string
  readonly trace: Trace
  readonly span: Span
}

export function NoteDialog({ sessionId, trace, span }: NoteDialogProps): ReactNode {
  const [saved] = useState(span.note?.data.text ?? '')

  const write = (text: string): Promise<void> =>
    inOrder(() => worker.note(sessionId, setNote(trace, span, text)))

  const submit = async (fields: FormData): Promise<void> => {
    const text = fields.has('remove') ? '' : String(fields.get('text')).trim()

    if (text !== saved) await write(text)
    closeDialog()
    if (saved && !text) notify({ text: 'Removed the note.', undo: () => write(saved) })
  }

  return (
    <Dialog title="Note" description={subjectOf(span)}>
      <Form onSubmit={submit}>
        <textarea
          name="text"
          aria-label="Note"
          dir="auto"
          placeholder="It is kept with the session, and the model never sees it."
          defaultValue={saved}
          onKeyDown={submitOnCtrlEnter}
        />
        <div className="row">
          <Button type="submit" look="primary" title="Ctrl+Enter or ⌘+Enter">
            Save
          </Button>
          <Button onClick={closeDialog}>Cancel</Button>
          {saved && (
            <Button type="submit" name="remove" look="quiet" className="push">
              Remove
            </Button>
          )}
        </div>
      </Form>
    </Dialog>
  )
}
