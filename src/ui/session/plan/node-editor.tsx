import type { ReactNode } from 'react'
import { type PlanNode, writtenNodeSchema } from '../../../plugins/plan/dag'
import { Button } from '../../base/controls/button'
import { Dialog } from '../../base/controls/dialog'
import { Form } from '../../base/controls/form'
import { addNode, changeNode, editNode, useEditedNode } from './plan-edits'

export function NodeEditor({ nodes }: { readonly nodes: readonly PlanNode[] }): ReactNode {
  const node = useEditedNode((store) => store.node)
  if (!node) return null

  const isNew = node.id === ''
  const save = async (fields: FormData): Promise<void> => {
    const edited = writtenNodeSchema.parse({
      ...Object.fromEntries(fields),
      depends_on: fields.getAll('needs'),
    })
    await (isNew ? addNode(edited) : changeNode(node.id, () => ({ ...edited, id: node.id })))
    editNode(undefined)
  }

  return (
    <Dialog
      title={isNew ? 'Add node' : 'Edit node'}
      description="The model is told the description when the node starts."
      onClose={() => editNode(undefined)}
    >
      <Form onSubmit={save}>
        <label className="field">
          Id
          <input name="id" required readOnly={!isNew} defaultValue={node.id} />
        </label>
        <label className="field">
          Description
          <input name="description" required defaultValue={node.description} />
        </label>
        <fieldset className="needs">
          <legend>Waits for</legend>
          {nodes
            .filter(({ id }) => id !== node.id)
            .map(({ id }) => (
              <label key={id} className="check">
                <input
                  type="checkbox"
                  name="needs"
                  value={id}
                  defaultChecked={node.depends_on.includes(id)}
                />
                {id}
              </label>
            ))}
        </fieldset>
        <Button type="submit" look="primary" className="push">
          Save
        </Button>
      </Form>
    </Dialog>
  )
}
