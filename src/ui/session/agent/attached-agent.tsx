import type { ReactNode } from 'react'
import type { AgentFile } from '../../../formats/agent-file'
import { useIsAtEndOfRun } from '../../base/stores/attachments'
import { ParameterFields, ToolChoice } from './model-settings'
import { Section } from './section'
import { BODY, MODEL_NAME, SYSTEM } from './sections'
import { SettingField, SettingFields } from './setting-field'
import { AttachedTools } from './tools/attached-tools'

/** What can be changed of an agent that keeps its own loop: all that its requests say of it. */
export function AttachedAgent({ agent }: { readonly agent: AgentFile }): ReactNode {
  const isRunOver = useIsAtEndOfRun()
  // Its prompt has no variables, so braces are shown and typed as they are sent.
  const system = agent.system.replaceAll('\\{{', '{{')

  return (
    <>
      <div className="stack">
        <SettingField setting={SYSTEM} agent={{ ...agent, system }} isRewritten />
        <small className="muted">
          {isRunOver
            ? 'This run has ended. A change starts the command again, and holds it before its first request.'
            : 'A change applies from the next request, for the rest of this run. Your code stays as it is.'}
        </small>
      </div>

      <Section title="Tools" remark={agent.tools.length}>
        <AttachedTools agent={agent} />
      </Section>
      <Section title="Model">
        <SettingField setting={MODEL_NAME} agent={agent} />
        <ParameterFields agent={agent} />
        <ToolChoice agent={agent} />
        <SettingFields settings={BODY} agent={agent} />
      </Section>
    </>
  )
}
