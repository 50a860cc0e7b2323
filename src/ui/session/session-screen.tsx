import { type ReactNode, useState } from 'react'
import { hasPlan } from '../../trace/other-plans'
import { Boundary } from '../base/controls/boundary'
import { lazyPart } from '../base/controls/lazy-part'
import { type Tab, Tabbed } from '../base/controls/panel'
import { type Pane, Split } from '../base/controls/split'
import { useSession } from '../base/stores/session'
import { Conversation } from './conversation/conversation'
import { WithConversationTools } from './conversation/tools'
import { ChangedCount } from './files/changed-count'
import { Inspector } from './inspector/inspector'
import { PlanPanel } from './plan/plan-panel'
import { Timeline } from './timeline/timeline'
import { Toolbar } from './toolbar/toolbar'

const FilesPanel = lazyPart(async () => (await import('./files/files-panel')).FilesPanel)

const AgentPanel = lazyPart(async () => (await import('./agent/agent-panel')).AgentPanel, {
  isSoonNeeded: true,
})

const EventsPanel = lazyPart(async () => (await import('./events/events-panel')).EventsPanel)

const OverviewPanel = lazyPart(
  async () => (await import('./overview/overview-panel')).OverviewPanel,
)

const FindingCount = lazyPart(async () => (await import('./overview/finding-count')).FindingCount)

/** A run that is under way is spared the work while its overview is not shown. */
function CountAtRest(): ReactNode {
  const isAtRest = useSession(({ view: { trace } }) => trace.steps.length > 0 && !trace.head.turn)
  return isAtRest && <FindingCount />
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
  ['Files', perSession(<FilesPanel />), <ChangedCount key="count" />],
]

const VIEWS: readonly Tab[] = [
  ['Plan', perSession(<PlanPanel />)],
  ['Overview', perSession(<OverviewPanel />), perSession(<CountAtRest />)],
  ['Events', perSession(<EventsPanel />)],
]

const timeline = perSession(<Timeline />)
const inspector = perSession(<Inspector />)

const EVERY_TAB: readonly Tab[] = [
  ...WORK,
  ...VIEWS,
  ['Timeline', timeline],
  ['Inspector', inspector],
]

interface ScreenProps {
  /** Given on a narrow screen, where every panel is a tab and this list is one more. */
  readonly sessionList?: ReactNode
  readonly onOpenPalette: () => void
}

export function SessionScreen({ sessionList, onOpenPalette }: ScreenProps): ReactNode {
  return (
    <main className="main">
      <Boundary>
        <Toolbar onOpenPalette={onOpenPalette} />
      </Boundary>
      {sessionList ? <Panels tabs={[...EVERY_TAB, ['Sessions', sessionList]]} /> : <Columns />}
    </main>
  )
}

function Columns(): ReactNode {
  const middle: Pane[] = [
    ['views', '68%', perSession(<Views />)],
    ['timeline', '32%', timeline],
  ]
  const columns: Pane[] = [
    ['work', '34%', <Panels key="work" tabs={WORK} />],
    ['views', '41%', <Split key="views" id="middle" vertical panes={middle} />],
    ['inspector', '25%', inspector],
  ]

  return <Split id="columns" panes={columns} />
}

/** Until the user chooses, a run with a plan shows that, and any other its overview. */
function Views(): ReactNode {
  const [chosen, setChosen] = useState<string>()
  const isPlanned = useSession(({ view }) => hasPlan(view.trace))
  const shown = chosen ?? (isPlanned ? 'Plan' : 'Overview')

  return <Tabbed label="Views" tabs={VIEWS} shown={shown} onShow={setChosen} />
}

function Panels({ tabs }: { readonly tabs: readonly Tab[] }): ReactNode {
  const [shown, setShown] = useState('Conversation')

  return (
    <WithConversationTools isShown={shown === 'Conversation'}>
      <Tabbed label="Panels" tabs={tabs} shown={shown} onShow={setShown} />
    </WithConversationTools>
  )
}
