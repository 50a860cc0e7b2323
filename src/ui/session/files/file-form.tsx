import { type ReactNode, useState } from 'react'
import { Button } from '../../base/controls/button'
import { Form } from '../../base/controls/form'
import { changeAgent, inputAtCursor } from '../../base/stores/debugging'
import { useSession, useView } from '../../base/stores/session'
import { useUnsavedEdit } from '../../base/stores/unsaved'

/** Before the first turn a file belongs to the agent, and is exported with it. */
function write(path: string, text: string): Promise<void> {
  const { turns, config } = useSession.getState().view.state
  if (turns === 0) return changeAgent({ files: { ...config.files, [path]: text } })
  return inputAtCursor({ type: 'file/write', data: { path, text } })
}

interface FileFormProps {
  /** Empty for a new file. */
  readonly path: string
  readonly onDone: () => void
}

export function FileForm({ path, onDone }: FileFormProps): ReactNode {
  const { files } = useView().state
  const [isTyped, setIsTyped] = useState(false)
  const [text] = useState(files.get(path))
  const saving = useUnsavedEdit(true, { name: 'Files', isTyped, onDiscard: onDone })

  const save = async (fields: FormData): Promise<void> => {
    const named = String(fields.get('path')).trim()
    if (named === '') throw new Error('Give the file a name.')
    if (named !== path && files.has(named)) throw new Error(`${named} exists already.`)

    await saving(() => write(named, String(fields.get('text'))))
    onDone()
  }

  return (
    <Form onSubmit={save}>
      <input
        name="path"
        aria-label="File name"
        placeholder="notes.md"
        defaultValue={path}
        readOnly={path !== ''}
        onChange={() => setIsTyped(true)}
      />
      <textarea
        name="text"
        aria-label="File text"
        className="mono"
        defaultValue={text}
        onChange={() => setIsTyped(true)}
      />
      <div className="row">
        <Button type="submit" look="primary">
          Save
        </Button>
        <Button onClick={onDone}>Cancel</Button>
      </div>
    </Form>
  )
}
