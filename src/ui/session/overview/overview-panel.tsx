import './overview.css'
import type { ReactNode } from 'react'
import type { Overview } from '../../../trace/overview'
import { headlinesOf } from '../../../trace/overview/wording'
import { Empty, Panel } from '../../base/controls/panel'
import { showDialog } from '../../base/stores/screen'
import { UsageDialog } from '../usage/lazy'
import { ContextChart } from './context-chart'
import { Findings } from './findings'
import { SubAgentTable, ToolTable } from './tables'
import { useOverview } from './use-overview'

export function OverviewPanel(): ReactNode {
  const overview = useOverview()
  const { steps, findings, context, tools } = overview

  return (
    <Panel name="Overview">
      {steps + findings.length === 0 ? (
        <Empty>
          Once the agent runs, this shows where its tokens and time go, and what to look at.
        </Empty>
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        <div className="scroller overview" tabIndex={0}>
          <Headlines overview={overview} />
          <Findings findings={findings} />
          {context.length > 1 && <ContextChart context={context} />}
          {tools.length > 0 && <ToolTable tools={tools} />}
          <SubAgentTable />
        </div>
      )}
    </Panel>
  )
}

function Headlines({ overview }: { readonly overview: Overview }): ReactNode {
  return (
    <ul className="headlines" aria-label="Totals">
      {headlinesOf(overview).map(({ value, label }) => (
        <li key={label}>
          {label === 'cost' ? (
            <button
              type="button"
              title="Usage and prices"
              onClick={() => showDialog(<UsageDialog />)}
            >
              <b>{value}</b> {label}
            </button>
          ) : (
            <>
              <b>{value}</b> {label}
            </>
          )}
        </li>
      ))}
    </ul>
  )
}
