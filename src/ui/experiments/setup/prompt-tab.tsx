import { type ReactNode, useMemo } from 'react'
import { awaitsEdit } from '../../../experiments/workbench/awaits-edit'
import { withSettings } from '../../../experiments/workbench/column-settings'
import type { AgentFile } from '../../../formats/agent-file'
import { plainName, valuesOf } from '../../../formats/case'
import type { Experiment } from '../../../formats/experiment-file'
import { PromptEditor } from '../../base/prompt-editor/lazy'
import { ScopeLine } from './scope-line'
import { idOfSetting } from './use-edited'
import { VersionBar, type VersionProps } from './version-bar'

export interface AgentTabProps extends VersionProps {
  readonly agent: AgentFile
}

function columnsIn(cases: Experiment['cases']): Set<string> {
  const names = typeof cases === 'string' ? [] : cases.map(valuesOf).flatMap(Object.keys)
  return new Set([...new Set(names)].map(plainName))
}

export function PromptTab({ edited, comparison, agent }: AgentTabProps): ReactNode {
  const { cases } = edited.experiment
  const columns = useMemo(() => columnsIn(cases), [cases])

  return (
    <>
      <ScopeLine edited={edited} setting="system" noun="prompt" />
      <PromptEditor
        label="System prompt"
        id={idOfSetting(edited, 'system')}
        value={agent.system}
        onChange={(system) => edited.edit((column) => withSettings(column, { system }))}
        since={comparison.earlier?.agent.system}
        hasValue={(name) => Object.hasOwn(agent.variables, name) || columns.has(plainName(name))}
        takesFocus={awaitsEdit(edited.experiment)}
        isReadOnly={edited.isReadOnly}
        placeholder="Write the system prompt. A {{name}} is filled in from each case."
        tools={<VersionBar {...{ edited, comparison }} />}
      />
    </>
  )
}
