import { Pencil, Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Button, IconButton } from '../../base/controls/button'
import { Empty } from '../../base/controls/panel'
import { TextBlock } from '../../base/controls/text-block'
import { useView } from '../../base/stores/session'
import { mayDiscard } from '../../base/stores/unsaved'
import { FileForm } from './file-form'

/** The files that the workspace tools read and write, as they are at the cursor. */
export function Workspace(): ReactNode {
  const { files } = useView().state
  /** The path being edited, or an empty one for a new file. */
  const [editing, setEditing] = useState<string>()

  const open = (path: string): void => {
    if (editing === undefined || mayDiscard('panel')) setEditing(path)
  }
  const close = (): void => setEditing(undefined)

  return (
    <>
      {files.size === 0 && (
        <Empty>No files yet. The agent reads and writes them with its workspace tools.</Empty>
      )}
      {[...files.keys()].sort().map((path) => {
        const edit = <IconButton icon={Pencil} label={`Edit ${path}`} onClick={() => open(path)} />
        return path === editing ? (
          <FileForm key={path} path={path} onDone={close} />
        ) : (
          <TextBlock key={path} label={path} text={files.get(path) ?? ''} tools={edit} />
        )
      })}
      {editing === '' ? (
        <FileForm path="" onDone={close} />
      ) : (
        <Button icon={Plus} onClick={() => open('')}>
          New file
        </Button>
      )}
    </>
  )
}
