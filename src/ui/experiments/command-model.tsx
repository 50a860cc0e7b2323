import type { ReactNode } from 'react'
import type { Model } from '../../log/request'
import { modelEntrySchema } from '../../providers/model'
import { Button } from '../base/controls/button'
import { Dialog } from '../base/controls/dialog'
import { Form } from '../base/controls/form'
import type { MenuItem } from '../base/controls/menu'
import { closeDialog, showDialog } from '../base/stores/screen'

type Choose = (model: Model) => void

/** A command brings its own provider and key, so a model needs no connection, only a name. */
export function modelByName(choose: Choose): MenuItem {
  return { label: 'Another model…', run: () => showDialog(<ModelNameDialog choose={choose} />) }
}

function ModelNameDialog({ choose }: { readonly choose: Choose }): ReactNode {
  const submit = (fields: FormData): void => {
    const id = String(fields.get('id')).trim()
    if (id === '') throw new Error('Give the name of a model.')

    choose(modelEntrySchema.parse({ id }))
    closeDialog()
  }

  return (
    <Dialog
      title="Another model"
      description="Every request of your agent then names it. The provider and the key stay your agent's."
    >
      <Form onSubmit={submit}>
        <input aria-label="Model name" name="id" autoComplete="off" />
        <Button type="submit" look="primary">
          Use it
        </Button>
      </Form>
    </Dialog>
  )
}
