import './agent.css'
import { memo, type ReactNode } from 'react'
import type { AgentFile } from '../../../formats/agent-file'
import { strategySchema } from '../../../plugins/plan/settings'
import { lazyPart } from '../../base/controls/lazy-part'
import { useIsAttached } from '../../base/stores/attachments'
import { changeAgent } from '../../base/stores/debugging'
import { attempt } from '../../base/stores/notices'
import { useSession } from '../../base/stores/session'
import { agentOf } from '../../base/stores/sessions'
import { useUnlessTyping } from '../../base/stores/unsaved'
import { AgentBar } from './library/agent-bar'
import { PluginSettings } from './plugin-settings'
import { Section } from './section'
import { SYSTEM, VARIABLES } from './sections'
import { SettingField } from './setting-field'

const SessionTools = lazyPart(async () => (await import('./tools/session-tools')).SessionTools)
const ModelSettings = lazyPart(async () => (await import('./model-settings')).ModelSettings)
const HookList = lazyPart(async () => (await import('./hooks/hook-list')).HookList)
const AttachedAgent = lazyPart(async () => (await import('./attached-agent')).AttachedAgent)

export const AgentPanel = memo(function AgentPanel(): ReactNode {
  const agent = useSession((store) => agentOf(store.view.state))
  const isAttached = useUnlessTyping(useIsAttached())

  return (
    <section className="scroller agent" aria-label="Agent">
      {isAttached ? <AttachedAgent agent={agent} /> : <OwnAgent agent={agent} />}
    </section>
  )
})

function OwnAgent({ agent }: { readonly agent: AgentFile }): ReactNode {
  return (
    <>
      <div className="stack">
        <AgentBar agent={agent} />
        <SettingField setting={SYSTEM} agent={agent} />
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

      <Section title="Tools" remark={agent.tools.length}>
        <SessionTools agent={agent} />
      </Section>
      <Section title="Hooks" remark={agent.hooks.length}>
        <HookList agent={agent} />
      </Section>
      <Section title="Variables">
        <SettingField setting={VARIABLES} agent={agent} />
      </Section>
      <Section title="Model">
        <ModelSettings agent={agent} />
      </Section>
      <PluginSettings agent={agent} />
    </>
  )
}
