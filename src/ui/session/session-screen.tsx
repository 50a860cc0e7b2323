import { type ReactNode, useEffect, useState } from 'react'
import { hasPlan } from '../../trace/other-plans'
import { Boundary } from '../base/controls/boundary'
import { lazyPart } from '../base/controls/lazy-part'
import { type Tab, Tabbed } from '../base/controls/panel'
import { type Pane, Split } from '../base/controls/split'
import { useSession } from '../base/stores/session'
import { onCauseAsked, useMarksHere } from './cause/marks'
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

const CausePanel = lazyPart(async () => (await import('./cause/cause-panel')).CausePanel)

const CauseWatch = lazyPart(async () => (await import('./cause/cause-watch')).CauseWatch)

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

const CAUSE: Tab = ['Cause', perSession(<CausePanel />)]

const timeline = perSession(<Timeline />)
const inspector = perSession(<Inspector />)

/** Only a session that has an investigation has a tab for it. */
function useViews(): readonly Tab[] {
  return useMarksHere().length > 0 ? [...VIEWS, CAUSE] : VIEWS
}

/** The tab that the user chose, or asked for by an action, for as long as it is there. */
function useChosenTab(tabs: readonly Tab[]): [string | undefined, (name: string) => void] {
  const [chosen, setChosen] = useState<string>()
  const hasCause = tabs.includes(CAUSE)

  useEffect(() => (hasCause ? onCauseAsked(() => setChosen('Cause')) : undefined), [hasCause])
  return [tabs.find(([name]) => name === chosen)?.[0], setChosen]
}

interface ScreenProps {
  /** Given on a narrow screen, where every panel is a tab and this list is one more. */
  readonly sessionList?: ReactNode
  readonly onOpenPalette: () => void
}

export function SessionScreen({ sessionList, onOpenPalette }: ScreenProps): ReactNode {
  const views = useViews()
  const everyTab: Tab[] = [
    ...WORK,
    ...views,
    ['Timeline', timeline],
    ['Inspector', inspector],
    ['Sessions', sessionList],
  ]

  return (
    <main className="main">
      <Boundary>
        <Toolbar onOpenPalette={onOpenPalette} />
      </Boundary>
      {sessionList ? <Panels tabs={everyTab} /> : <Columns />}
      {views.includes(CAUSE) && perSession(<CauseWatch />)}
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

/** Until the user chooses, a run with a plan shows that, and any other its overview. An investigation comes before both. */
function Views(): ReactNode {
  const tabs = useViews()
  const [chosen, setChosen] = useChosenTab(tabs)
  const isPlanned = useSession(({ view }) => hasPlan(view.trace))
  const usual = isPlanned ? 'Plan' : 'Overview'
  const shown = chosen ?? (tabs.includes(CAUSE) ? 'Cause' : usual)

  return <Tabbed label="Views" tabs={tabs} shown={shown} onShow={setChosen} />
}

function Panels({ tabs }: { readonly tabs: readonly Tab[] }): ReactNode {
  const [shown = 'Conversation', setShown] = useChosenTab(tabs)

  return (
    <WithConversationTools isShown={shown === 'Conversation'}>
      <Tabbed label="Panels" tabs={tabs} shown={shown} onShow={setShown} />
    </WithConversationTools>
  )
}
