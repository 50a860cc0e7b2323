import './setup.css'
import { type ReactNode, useState } from 'react'
import { type Tab, Tabbed } from '../../base/controls/panel'
import { Problem } from '../../base/controls/problem'
import type { Editing } from '../use-experiment'
import { AssertionsTab } from './assertions-tab'
import { CommandPromptTab, CommandToolsTab } from './command-tabs'
import { CommandModelTab, ModelTab } from './model-tab'
import { MoreTab } from './more-tab'
import { type AgentTabProps, PromptTab } from './prompt-tab'
import { ToolsTab } from './tools-tab'
import { useComparison } from './use-comparison'
import { useEdited } from './use-edited'
import { useRecordedPrompts } from './use-recorded-prompts'

type TabName = 'Prompt' | 'Tools' | 'Model' | 'Assertions' | 'More'

function countOf(amount: number): ReactNode {
  return (
    amount > 0 && (
      <span className="tab-count" aria-hidden>
        {amount}
      </span>
    )
  )
}

/** The workbench's left side. */
export function Setup(editing: Editing): ReactNode {
  const edited = useEdited(editing)
  const comparison = useComparison(edited)
  const { experiment, agent } = edited
  const { command, start, repeats, assert } = experiment
  useRecordedPrompts(editing)

  // Many runs from a stop, as Test 20 times sets up, lack only their assertions.
  const lacksAssertions = start && repeats > 1 && assert.length === 0
  const [shown, show] = useState<TabName>(lacksAssertions ? 'Assertions' : 'Prompt')

  const withAgent = (AgentTab: (props: AgentTabProps) => ReactNode): ReactNode =>
    typeof agent === 'string' ? (
      <div className="padded">
        <Problem>{agent} Its settings can be corrected under More.</Problem>
      </div>
    ) : (
      <AgentTab {...{ edited, comparison, agent }} />
    )

  const offered =
    typeof agent === 'string' ? [] : agent.tools.filter((tool) => tool.enabled !== false)
  const ownTabs: Tab<TabName>[] = [
    ['Prompt', withAgent(PromptTab)],
    ['Tools', withAgent(ToolsTab), countOf(offered.length)],
    ['Model', withAgent(ModelTab)],
  ]
  const commandTabs: Tab<TabName>[] = [
    ['Prompt', <CommandPromptTab key="Prompt" {...{ edited, comparison }} />],
    [
      'Tools',
      <CommandToolsTab key="Tools" {...{ edited, comparison }} />,
      countOf(experiment.recorded?.filter(({ tool }) => tool !== undefined).length ?? 0),
    ],
    ['Model', <CommandModelTab key="Model" edited={edited} />],
  ]
  const tabs: Tab<TabName>[] = [
    ...(command ? commandTabs : ownTabs),
    ['Assertions', <AssertionsTab key="Assertions" edited={edited} />, countOf(assert.length)],
    ['More', <MoreTab key="More" edited={edited} />],
  ]

  return (
    <section className="panel setup" aria-label="Setup">
      <Tabbed label="Setup" tabs={tabs} shown={shown} onShow={show} />
    </section>
  )
}
