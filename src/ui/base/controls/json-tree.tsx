import { hotkeysCoreFeature, type ItemInstance, syncDataLoaderFeature } from '@headless-tree/core'
import { useTree } from '@headless-tree/react'
import { ChevronDown, ChevronRight, Route } from 'lucide-react'
import type { MouseEvent, ReactNode } from 'react'
import {
  childrenOf,
  foldersAbove,
  isFolder,
  type JsonRow,
  KEY_SUFFIX,
  rowAt,
  shownValue,
  summaryOf,
} from '../../../lib/json-rows'
import { CopyButton } from './copy-button'
import type { Found } from './find-bar'
import { LongText } from './long-text'
import { useFolding } from './use-folding'

/** Deeper rows are indented no further, or they would have no room left. */
const MAX_INDENT = 12

interface JsonTreeProps {
  readonly label: string
  readonly root: JsonRow
  readonly found: Found
}

export function JsonTree({ label, root, found }: JsonTreeProps): ReactNode {
  const { open, setOpen, chosen, choose } = useFolding(root, found)
  const rowOf = (id: string): JsonRow => rowAt(root, id) ?? root
  // The tree is entered at its focused row, so that row must be one that is drawn.
  const isSeen =
    chosen !== null && rowAt(root, chosen) && foldersAbove(chosen).every((id) => open.includes(id))

  const tree = useTree<JsonRow>({
    rootItemId: root.id,
    state: { expandedItems: open, focusedItem: isSeen ? chosen : null },
    setExpandedItems: (ids) => setOpen(typeof ids === 'function' ? ids(open) : ids),
    setFocusedItem: choose,
    getItemName: (item) => String(item.getItemData().label),
    isItemFolder: (item) => isFolder(item.getItemData()),
    dataLoader: { getItem: rowOf, getChildren: (id) => childrenOf(rowOf(id)).map((row) => row.id) },
    features: [syncDataLoaderFeature, hotkeysCoreFeature],
    hotkeys: {
      customToggle: {
        hotkey: 'Enter',
        handler: (_, all) => all.getFocusedItem().getElement()?.click(),
      },
    },
  })
  // The library would list the rows only after the first paint, which shows as a flicker.
  if (tree.getItems().length === 0) tree.scheduleRebuildTree()

  return (
    <>
      <div {...tree.getContainerProps(label)} className="value-body json-tree mono">
        {tree.getItems().map((item) => (
          <Row
            key={item.getId()}
            item={item}
            marks={found.marks}
            isChosen={item.getId() === chosen}
          />
        ))}
      </div>
      {isSeen && rowOf(chosen).kind !== 'range' && <Chosen row={rowOf(chosen)} />}
    </>
  )
}

interface RowProps {
  readonly item: ItemInstance<JsonRow>
  readonly marks: Found['marks']
  readonly isChosen: boolean
}

function Row({ item, marks, isChosen }: RowProps): ReactNode {
  const row = item.getItemData()
  const { onClick, ...props } = item.getProps()
  const Chevron = item.isExpanded() ? ChevronDown : ChevronRight

  /** A drag that selects some text does not fold it away. */
  const click = (event: MouseEvent): void => {
    if (event.detail === 0 || getSelection()?.isCollapsed) onClick(event)
  }

  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the tree handles the keys of all its rows
    <div
      {...props}
      role="treeitem"
      tabIndex={props.tabIndex}
      aria-label={undefined}
      aria-selected={isChosen}
      data-repeats
      style={{ paddingInlineStart: 16 + 12 * Math.min(MAX_INDENT, item.getItemMeta().level) }}
      onClick={click}
      onFocus={() => item.setFocused()}
    >
      {item.isFolder() && <Chevron aria-hidden />}
      {row.kind !== 'text' && (
        <span data-key={row.kind === 'value' ? typeof row.label : row.kind}>
          <LongText text={String(row.label)} marks={marks.get(row.id + KEY_SUFFIX)} />
          {row.kind === 'value' ? ': ' : ' '}
        </span>
      )}
      {item.isFolder() ? (
        <span className="muted clip">{summaryOf(row, item.isExpanded())}</span>
      ) : (
        <span data-kind={row.node.kind}>
          <LongText text={shownValue(row)} marks={marks.get(row.id)} />
        </span>
      )}
    </div>
  )
}

function Chosen({ row: { path, node } }: { readonly row: JsonRow }): ReactNode {
  return (
    <div className="value-chosen">
      <code>{path}</code>
      <CopyButton icon={Route} text={path} label="Copy path" />
      <CopyButton text={node.kind === 'string' ? node.text : node.source} label="Copy value" />
    </div>
  )
}
