import { type ReactNode, useEffect } from 'react'
import { Button } from '../../base/controls/button'
import { importAll, importEntries } from '../../base/import/importing'
import { useImport } from '../../base/stores/import/progress'
import { attempt } from '../../base/stores/notices'

function allowDrop(event: DragEvent): void {
  if (event.dataTransfer?.types.includes('Files')) event.preventDefault()
}

function onDrop(event: DragEvent): void {
  const files = [...(event.dataTransfer?.files ?? [])]
  if (event.defaultPrevented || files.length === 0) return

  event.preventDefault()

  // The entries can be had only while the event lasts.
  const items = [...(event.dataTransfer?.items ?? [])]
  const entries = items.flatMap((item) => item.webkitGetAsEntry() ?? [])
  attempt(entries.some((entry) => entry.isDirectory) ? importEntries(entries) : importAll(files))
}

/** Imports what is pasted, but only outside a field, where pasting means nothing else. */
function onPaste({ target, clipboardData }: ClipboardEvent): void {
  if (
    !clipboardData ||
    (target instanceof Element &&
      target.closest('input, textarea, [contenteditable], [role=dialog]'))
  )
    return

  const text = clipboardData.getData('text/plain')
  attempt(
    importAll(
      /^\s*[{[]/.test(text) ? [new File([text], 'the pasted text')] : [...clipboardData.files],
    ),
  )
}

/** Takes what is dropped or pasted anywhere, and shows an import's progress. */
export function ImportBar(): ReactNode {
  const current = useImport((store) => store.current)

  useEffect(() => {
    const listening = new AbortController()
    addEventListener('dragover', allowDrop, listening)
    addEventListener('drop', onDrop, listening)
    addEventListener('paste', onPaste, listening)
    return () => listening.abort()
  }, [])

  if (!current) return null
  return (
    <div className="popup notice importing">
      <p className="clip">Importing {current.name}</p>
      <progress aria-label="Import" value={current.share} />
      <Button onClick={current.cancel}>Cancel</Button>
    </div>
  )
}
