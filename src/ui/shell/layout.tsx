import { type ReactNode, useSyncExternalStore } from 'react'
import { useShallow } from 'zustand/shallow'
import { Boundary } from '../base/controls/boundary'
import { lazyPart } from '../base/controls/lazy-part'
import { type Pane, Split } from '../base/controls/split'
import { useScreen } from '../base/stores/screen'
import { SessionScreen } from '../session/session-screen'
import { openPalette } from './shortcuts'
import { Sidebar } from './sidebar/sidebar'

const ExperimentsPage = lazyPart(
  async () => (await import('../experiments/experiments-page')).ExperimentsPage,
)

const narrow = matchMedia('(width < 900px)')

function onResize(listener: () => void): () => void {
  narrow.addEventListener('change', listener)
  return () => narrow.removeEventListener('change', listener)
}

const sidebar = (
  <Boundary>
    <Sidebar />
  </Boundary>
)

export function Layout(): ReactNode {
  const isNarrow = useSyncExternalStore(onResize, () => narrow.matches)
  const { experiment, visits } = useScreen(
    useShallow(({ experiment, visits }) => ({ experiment, visits })),
  )

  const screen =
    experiment === undefined ? (
      <SessionScreen sessionList={isNarrow && sidebar} onOpenPalette={openPalette} />
    ) : (
      <Boundary key={`${experiment} ${visits}`}>
        <ExperimentsPage id={experiment} />
      </Boundary>
    )
  const panes: Pane[] = [
    ['sidebar', '176px', sidebar],
    ['main', undefined, screen],
  ]

  return isNarrow ? screen : <Split id="page" panes={panes} />
}
