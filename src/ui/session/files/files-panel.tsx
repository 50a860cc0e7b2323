import { Pencil, Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Button, IconButton } from '../../base/controls/button'
import { Form } from '../../base/controls/form'
import { Empty } from '../../base/controls/panel'
import { TextBlock } from '../../base/controls/text-block'
import { changeAgent, inputAtCursor } from '../../base/stores/debugging'
import { useSession, useView } from '../../base/stores/session'

/** Before the first turn a file belongs to the agent, and is exported with it. */
function write(path: string, text: string): Promise<void> {
  const { turns, config } = useSession.getState().view.state
  if (turns === 0) return changeAgent({ files: { ...config.files, [path]: text } })
  return inputAtCursor({ type: 'file/write', data: { path, text } })
}

export function FilesPanel(): ReactNode {
  const { files } = useView().state
  /** The path being edited, or an empty one for a new file. */
  const [editing, setEditing] = useState<string>()

  const save = async (fields: FormData): Promise<void> => {
    const path = String(fields.get('path')).trim()
    if (path === '') throw new Error('Give the file a name.')
    if (path !== editing && files.has(path)) throw new Error(`${path} exists already.`)

    await write(path, String(fields.get('text')))
    setEditing(undefined)
  }

  const form = (
    <Form key="form" onSubmit={save}>
      <input
        name="path"
        aria-label="File name"
        placeholder="notes.md"
        defaultValue={editing}
        readOnly={editing !== ''}
      />
      <textarea
        name="text"
        aria-label="File text"
        className="mono"
        defaultValue={files.get(editing ?? '')}
      />
      <div className="row">
        <Button type="submit" look="primary">
          Save
        </Button>
        <Button onClick={() => setEditing(undefined)}>Cancel</Button>
      </div>
    </Form>
  )

  return (
    <section className="scroller stack padded" aria-label="Files">
      {files.size === 0 && (
        <Empty>No files yet. The agent reads and writes them with its workspace tools.</Empty>
      )}
      {[...files.keys()].sort().map((path) => {
        const edit = (
          <IconButton icon={Pencil} label={`Edit ${path}`} onClick={() => setEditing(path)} />
        )
        return path === editing ? (
          form
        ) : (
          <TextBlock key={path} label={path} text={files.get(path) ?? ''} tools={edit} />
        )
      })}
      {editing === '' ? (
        form
      ) : (
        <Button icon={Plus} onClick={() => setEditing('')}>
          New file
        </Button>
      )}
    </section>
  )
}
