import './agent.css'
import { memo, type ReactNode, useState } from 'react'
import { strategySchema } from '../../../plugins/plan/settings'
import { lazyPart } from '../../base/controls/lazy-part'
import { changeAgent } from '../../base/stores/debugging'
import { attempt } from '../../base/stores/notices'
import { useSession } from '../../base/stores/session'
import { agentOf } from '../../base/stores/sessions'
import { AgentBar } from './library/agent-bar'
import { SECTIONS, type Setting, SYSTEM, VARIABLES } from './sections'
import { SettingField } from './setting-field'

const ToolList = lazyPart(async () => (await import('./tools/tool-list')).ToolList)
const ModelSettings = lazyPart(async () => (await import('./model-settings')).ModelSettings)
const HookList = lazyPart(async () => (await import('./hooks/hook-list')).HookList)

export const AgentPanel = memo(function AgentPanel(): ReactNode {
  const agent = useSession((store) => agentOf(store.view.state))

  const fields = (settings: readonly Setting[]): ReactNode =>
    settings.map((setting) => <SettingField key={setting.label} setting={setting} agent={agent} />)

  return (
    <section className="scroller agent" aria-label="Agent">
      <div className="stack">
        <AgentBar agent={agent} />
        {fields([SYSTEM])}
        <label className="heading">
          <span>Strategy</span>
          <select
            value={agent.strategy}
            onChange={(e) =>
              attempt(changeAgent({ strategy: strategySchema.parse(e.target.value) }))
            }
          >
            <option value="react">react: a plain tool loop</option>
            <option value="plan">plan: decompose, then walk</option>
          </select>
        </label>
        <small className="muted">
          A change applies from the next request, and a strategy from the next turn.
        </small>
      </div>

      <Section title="Tools" count={agent.tools.length}>
        <ToolList agent={agent} />
      </Section>
      <Section title="Hooks" count={agent.hooks.length}>
        <HookList agent={agent} />
      </Section>
      <Section title="Variables">{fields([VARIABLES])}</Section>
      <Section title="Model">
        <ModelSettings agent={agent} />
      </Section>
      {Object.entries(SECTIONS).map(([title, settings]) => (
        <Section key={title} title={title}>
          {fields(settings)}
        </Section>
      ))}
    </section>
  )
})

interface SectionProps {
  readonly title: string
  readonly count?: number
  readonly children: ReactNode
}

/** A section's fields are drawn only once the section has been opened. */
function Section({ title, count, children }: SectionProps): ReactNode {
  const [opened, setOpened] = useState(false)

  return (
    <details onToggle={() => setOpened(true)}>
      <summary>
        <span>{title}</span> {Boolean(count) && <small className="muted">{count}</small>}
      </summary>
      {opened && <div className="stack">{children}</div>}
    </details>
  )
}
