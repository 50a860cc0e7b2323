import type { ReactNode } from 'react'
import { useShallow } from 'zustand/shallow'
import { Boundary } from '../base/controls/boundary'
import { lazyPart } from '../base/controls/lazy-part'
import { useIsNarrow } from '../base/controls/use-is-narrow'
import { hrefOf } from '../base/stores/route'
import { type Page, usePreferences, useScreen } from '../base/stores/screen'
import { SessionScreen } from '../session/session-screen'
import { Rail } from './rail/rail'
import { openPalette } from './shortcuts'

const ExperimentsPage = lazyPart(
  async () => (await import('../experiments/experiments-page')).ExperimentsPage,
)

const AttachPage = lazyPart(async () => (await import('../attach/attach-page')).AttachPage)

const SessionsPage = lazyPart(async () => (await import('./sessions/sessions-page')).SessionsPage)

const Drawer = lazyPart(async () => (await import('./drawer/drawer')).Drawer, {
  isSoonNeeded: true,
})

const drawer = (
  <Boundary>
    <Drawer />
  </Boundary>
)

function screenOf(page: Page, visits: number): ReactNode {
  if ('sessions' in page)
    return (
      <Boundary key="sessions">
        <SessionsPage page={page} />
      </Boundary>
    )

  return (
    <Boundary key={`${hrefOf(page)} ${visits}`}>
      {'attach' in page ? <AttachPage /> : <ExperimentsPage id={page.experiment} />}
    </Boundary>
  )
}

export function Layout(): ReactNode {
  const isNarrow = useIsNarrow()
  const { page, visits } = useScreen(useShallow(({ page, visits }) => ({ page, visits })))
  const isDrawerOpen = usePreferences((preferences) => preferences.isDrawerOpen)

  const screen = page ? (
    screenOf(page, visits)
  ) : (
    <SessionScreen sessionList={isNarrow && drawer} onOpenPalette={openPalette} />
  )

  return (
    <div className="layout" data-narrow={isNarrow || undefined}>
      <Rail hasDrawer={!isNarrow} />
      {isDrawerOpen && !isNarrow && <div className="drawer-place">{drawer}</div>}
      <div className="screen-place">{screen}</div>
    </div>
  )
}
