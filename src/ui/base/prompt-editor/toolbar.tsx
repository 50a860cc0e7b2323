import { ArrowDownToDot, Search } from 'lucide-react'
import { type ReactNode, useMemo, useRef } from 'react'
import { IconButton } from '../controls/button'
import { MenuButton } from '../controls/menu'
import { outlineOf } from './outline'
import type { PromptView } from './prompt-view'
import type { PromptEditorProps } from './props'

interface ToolbarProps extends Pick<PromptEditorProps, 'value' | 'since' | 'tools'> {
  readonly editor: PromptView | undefined
  readonly onFind: () => void
}

export function Toolbar({ editor, value, since, tools, onFind }: ToolbarProps): ReactNode {
  const outline = useMemo(() => outlineOf(value), [value])
  const chosenLine = useRef<number>(undefined)

  const items = outline.map(({ title, line, depth }) => ({
    label: title,
    depth,
    run: () => {
      chosenLine.current = line
    },
  }))

  // An open menu would take the focus back.
  const goToChosen = (closing: Event): void => {
    if (chosenLine.current === undefined) return

    closing.preventDefault()
    editor?.goToLine(chosenLine.current)
    chosenLine.current = undefined
  }

  return (
    <div className="row prompt-toolbar">
      {tools}
      {since !== undefined && since !== value && (
        <IconButton
          repeats
          icon={ArrowDownToDot}
          label="Next change"
          onClick={() => editor?.goToNextChange()}
        />
      )}
      <div className="row push">
        {items.length > 0 && (
          <MenuButton look="quiet" items={items} onClosed={goToChosen}>
            Outline
          </MenuButton>
        )}
        <IconButton icon={Search} label="Find" title="Find and replace (Ctrl+F)" onClick={onFind} />
      </div>
    </div>
  )
}
