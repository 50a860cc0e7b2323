import { Fragment, type ReactNode, useState, useSyncExternalStore } from 'react'
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels'
import { useShallow } from 'zustand/shallow'
import { strategyOf } from '../../plugins/plan/settings'
import { planSlice } from '../../plugins/plan/state'
import { Boundary } from '../controls/boundary'
import { lazyPart } from '../controls/lazy-part'
import { Tabbed } from '../controls/panel'
import { Conversation } from '../conversation/conversation'
import { EventsPanel } from '../events/events-panel'
import { Inspector } from '../inspector/inspector'
import { PlanPanel } from '../plan/plan-panel'
import { Sidebar } from '../sessions/sidebar'
import { useScreen } from '../stores/screen'
import { useSession } from '../stores/session'
import { Timeline } from '../timeline/timeline'
import { Toolbar } from '../toolbar/toolbar'

const FilesPanel = lazyPart(async () => (await import('../files/files-panel')).FilesPanel)

const AgentPanel = lazyPart(async () => (await import('../agent/agent-panel')).AgentPanel, {
  isSoonNeeded: true,
})

const ExperimentsPage = lazyPart(
  async () => (await import('../experiments/experiments-page')).ExperimentsPage,
)

type Tab = readonly [name: string, content: ReactNode]
type Pane = readonly [id: string, size: string | undefined, content: ReactNode]

const narrow = matchMedia('(width < 900px)')

function onResize(listener: () => void): () => void {
  narrow.addEventListener('change', listener)
  return () => narrow.removeEventListener('change', listener)
}

/** A panel that starts afresh with each session, so that no scroll position or search carries over. */
function PerSession({ children }: { readonly children: ReactNode }): ReactNode {
  const id = useSession((store) => store.id)
  return <Boundary key={id}>{children}</Boundary>
}

const perSession = (panel: ReactNode): ReactNode => <PerSession>{panel}</PerSession>

const WORK: readonly Tab[] = [
  ['Conversation', perSession(<Conversation />)],
  ['Agent', perSession(<AgentPanel />)],
  ['Files', perSession(<FilesPanel />)],
]

const sidebar = (
  <Boundary>
    <Sidebar />
  </Boundary>
)
const plan = perSession(<PlanPanel />)
const timeline = perSession(<Timeline />)
const events = perSession(<EventsPanel />)
const inspector = perSession(<Inspector />)

const EVERY_TAB: readonly Tab[] = [
  ...WORK,
  ['Plan', plan],
  ['Timeline', timeline],
  ['Events', events],
  ['Inspector', inspector],
  ['Sessions', sidebar],
]

export function Layout(): ReactNode {
  const isNarrow = useSyncExternalStore(onResize, () => narrow.matches)
  const { experiment, visits } = useScreen(
    useShallow(({ experiment, visits }) => ({ experiment, visits })),
  )
  const isPlanned = useSession(
    ({ view: { trace } }) =>
      strategyOf(trace.head) === 'plan' || planSlice.of(trace.head).plan !== undefined,
  )
  const experiments = experiment !== undefined && (
    <Boundary key={`${experiment} ${visits}`}>
      <ExperimentsPage id={experiment} />
    </Boundary>
  )

  if (isNarrow) return experiments || <Main>{<Panels tabs={EVERY_TAB} />}</Main>

  // An agent with no plan leaves that room to its events.
  const views = isPlanned ? 'views' : 'unplanned-views'
  const middle: Pane[] = [
    ['plan', isPlanned ? '42%' : '18%', plan],
    ['timeline', isPlanned ? '31%' : '34%', timeline],
    ['events', isPlanned ? '27%' : '48%', events],
  ]
  const columns: Pane[] = [
    ['work', '31%', <Panels key="work" tabs={WORK} />],
    ['views', '43%', <Split key={views} id={views} vertical panes={middle} />],
    ['inspector', '26%', inspector],
  ]
  const main = (
    <Main>
      <Split id="columns" panes={columns} />
    </Main>
  )
  const page: Pane[] = [
    ['sidebar', '176px', sidebar],
    ['main', undefined, experiments || main],
  ]
  return <Split id="page" panes={page} />
}

function Main({ children }: { readonly children: ReactNode }): ReactNode {
  return (
    <main className="main">
      <Boundary>
        <Toolbar />
      </Boundary>
      {children}
    </main>
  )
}

function Panels({ tabs }: { readonly tabs: readonly Tab[] }): ReactNode {
  const [shown, setShown] = useState('Conversation')
  return <Tabbed label="Panels" tabs={tabs} shown={shown} onShow={setShown} />
}

interface SplitProps {
  readonly id: string
  readonly vertical?: boolean
  readonly panes: readonly Pane[]
}

/** Panes that resize, collapse when dragged shut, and keep their sizes. */
function Split({ id, vertical, panes }: SplitProps): ReactNode {
  const layout = useDefaultLayout({ id: `stepwell.${id}`, onlySaveAfterUserInteractions: true })

  return (
    <Group
      id={id}
      orientation={vertical ? 'vertical' : 'horizontal'}
      defaultLayout={layout.defaultLayout}
      onLayoutChanged={layout.onLayoutChanged}
    >
      {panes.map(([name, size, content], index) => (
        <Fragment key={name}>
          {index > 0 && <Separator className="separator" aria-label={`Resize ${name}`} />}
          <Panel
            id={`${id}-${name}`}
            defaultSize={size}
            minSize={vertical ? 70 : 150}
            collapsible={size !== undefined}
          >
            {content}
          </Panel>
        </Fragment>
      ))}
    </Group>
  )
}
