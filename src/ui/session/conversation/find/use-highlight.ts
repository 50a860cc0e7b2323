import { type RefObject, useEffect } from 'react'
import { findText } from '../../../../lib/find-text'

/** Marks `query` wherever the rows show it. The browser paints the marks, so rendered Markdown needs no change. */
export function useHighlight(panel: RefObject<HTMLElement | null>, query: string): void {
  useEffect(() => {
    const rows = panel.current?.querySelector('.talks')
    if (!rows || query === '') return

    const paint = (): void => {
      CSS.highlights.set('found', new Highlight(...rangesOf(query, rows)))
    }
    const observer = new MutationObserver(paint)

    observer.observe(rows, { subtree: true, childList: true, characterData: true })
    paint()

    return () => {
      observer.disconnect()
      CSS.highlights.delete('found')
    }
  }, [panel, query])
}

function rangesOf(query: string, root: Node): StaticRange[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT)
  const nodes: Node[] = []
  while (walker.nextNode()) nodes.push(walker.currentNode)

  const texts = nodes.map((node, place): [string, string] => [`${place}`, node.nodeValue ?? ''])

  return findText(texts, query).map(({ place, start, end }) => {
    const node = nodes[Number(place)] ?? root
    return new StaticRange({
      startContainer: node,
      startOffset: start,
      endContainer: node,
      endOffset: end,
    })
  })
}
