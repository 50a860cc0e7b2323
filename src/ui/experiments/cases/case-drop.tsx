import './cases.css'
import { type DragEvent, type ReactNode, useEffect, useRef, useState } from 'react'
import { attempt } from '../../base/stores/notices'
import { type Editing, useIsReadOnly } from '../use-experiment'
import { isCopiedCases, loadCases, pasteCases } from './transfer'
import { useRescue } from './use-rescue'

const TAKES_ITS_OWN = 'input, textarea, [contenteditable], [role=dialog]'

interface DropProps {
  readonly editing: Editing
  readonly children: ReactNode
}

/** Takes a dropped file as cases, and what is pasted outside any field while the grid is shown. */
export function CaseDrop({ editing: { id }, children }: DropProps): ReactNode {
  const area = useRef<HTMLDivElement>(null)
  const [isOver, setIsOver] = useState(false)
  const isReadOnly = useIsReadOnly()
  useRescue(id, isReadOnly)

  useEffect(() => {
    if (isReadOnly) return

    const onPaste = (event: ClipboardEvent): void => {
      const { target, clipboardData } = event
      if (!(target instanceof Element) || !clipboardData || !area.current?.checkVisibility()) return
      if (target.closest(TAKES_ITS_OWN)) return

      const text = clipboardData.getData('text/plain')
      const files = [...clipboardData.files]
      // Elsewhere on the page, JSON and files are for the import.
      const mayImport = text === '' || (/^\s*[{[]/.test(text) && !isCopiedCases(text))
      if (mayImport && !area.current.contains(document.activeElement)) return

      event.preventDefault()
      event.stopPropagation()
      attempt(text === '' ? loadCases(id, files) : pasteCases(id, text))
    }

    addEventListener('paste', onPaste, true)
    return () => removeEventListener('paste', onPaste, true)
  }, [id, isReadOnly])

  const hasFiles = ({ dataTransfer }: DragEvent): boolean =>
    !isReadOnly && dataTransfer.types.includes('Files')

  const drop = (event: DragEvent): void => {
    setIsOver(false)
    if (!hasFiles(event)) return

    event.preventDefault()
    attempt(loadCases(id, [...event.dataTransfer.files]))
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: "Load a file" does the same from the keyboard.
    <div
      ref={area}
      className="case-drop"
      tabIndex={-1}
      onDragOver={(event) => setIsOver(hasFiles(event))}
      onDragLeave={({ currentTarget, relatedTarget }) =>
        setIsOver(isOver && relatedTarget instanceof Node && currentTarget.contains(relatedTarget))
      }
      onDrop={drop}
    >
      {children}
      {isOver && <p className="case-drop-hint">Drop to add as cases</p>}
    </div>
  )
}
