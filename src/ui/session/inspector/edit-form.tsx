import type { ReactNode } from 'react'
import type { Edit } from '../../../debugger/edits'
import { controls } from '../../../debugger/state'
import { Button } from '../../base/controls/button'
import { Form } from '../../base/controls/form'
import { isPast, stopAfter } from '../../base/stores/cursor'
import { editAtCursor, fork } from '../../base/stores/debugging'
import { experimentFromCursor } from '../../base/stores/experiments'
import { useView } from '../../base/stores/session'
import { currentRecord, nameOf } from '../../base/stores/sessions'
import { useUnsavedEdit } from '../../base/stores/unsaved'

interface EditFormProps {
  /** Throws if what was typed cannot be used. */
  readonly toEdit: (isRerun: boolean) => Edit
  /** The event right after which the edit can be made in a fork, to run again from there. */
  readonly after?: number
  /** The edit cannot be made at the cursor, only in such a fork. */
  readonly onlyRerun?: boolean
  readonly onDone: () => void
  readonly children: ReactNode
}

/** Editors, with the two things that can be done with an edit. */
export function EditForm({ toEdit, after, onlyRerun, onDone, children }: EditFormProps): ReactNode {
  const view = useView()
  useUnsavedEdit(true)
  const stop = after === undefined ? undefined : stopAfter(view.trace, after)

  const submit = async (fields: FormData): Promise<void> => {
    const edit = toEdit(fields.has('rerun') || fields.has('test'))

    if (fields.has('test')) {
      const name = nameOf(currentRecord())
      await fork({ at: stop?.seq, edit })
      return experimentFromCursor(name)
    }
    await (fields.has('rerun')
      ? fork({ at: stop?.seq, edit, inputs: [controls.continue] })
      : editAtCursor(edit))
    onDone()
  }

  return (
    <Form onSubmit={submit}>
      {children}
      <div className="row wrap">
        {stop && (
          <Button
            type="submit"
            name="rerun"
            once
            look="primary"
            title="Fork right after this, with the edit, and run on"
          >
            Rerun from here
          </Button>
        )}
        {!onlyRerun && (
          <Button
            type="submit"
            once
            look={stop ? 'plain' : 'primary'}
            title="The model sees the edit from its next request"
          >
            {isPast(view) ? 'Save in a fork' : 'Save'}
          </Button>
        )}
        {stop && (
          <Button
            type="submit"
            name="test"
            once
            title="Run on from here 20 times, with and without the edit"
          >
            Test 20 times
          </Button>
        )}
        <Button look="quiet" onClick={onDone}>
          Cancel
        </Button>
      </div>
    </Form>
  )
}
