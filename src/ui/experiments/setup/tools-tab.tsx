import type { ReactNode } from 'react'
import { variantsOf } from '../../../experiments/versions'
import { agentOf, withSettings } from '../../../experiments/workbench/column-settings'
import type { AgentFile } from '../../../formats/agent-file'
import type { Experiment } from '../../../formats/experiment-file'
import { fieldsOf } from '../../../lib/json'
import { undoChange } from '../../../lib/undo-change'
import { resolve, type ToolEntry } from '../../../tools/entries'
import type { ExperimentChanges } from '../../../worker/api'
import { PromptEditor } from '../../base/prompt-editor/lazy'
import { attempt, notify } from '../../base/stores/notices'
import { ToolList } from '../../base/tools/tool-list'
import type { ToolOwner } from '../../base/tools/tool-owner'
import { changeLater, useEditedColumn } from '../use-experiment'
import { FormPane } from './form-pane'
import { MockList } from './mock-list'
import type { AgentTabProps } from './prompt-tab'
import { ScopeLine } from './scope-line'
import { changesTo, type Edited, idOfSetting } from './use-edited'
import { useReadyEditors } from './use-ready-editors'
import { VersionBar } from './version-bar'

function ownerFor({ id, edit }: Edited, agent: AgentFile): ToolOwner {
  const change = async (changes: Partial<AgentFile>): Promise<void> =>
    edit((column) => withSettings(column, changes))

  return {
    agent,
    change,
    files: () => new Map(Object.entries(agent.files)),
    followRenaming: ({ from, to }) =>
      attempt(
        changeLater(id, ({ mocks = [] }) => {
          // Versions still have the old name, so its results stay.
          const copies = mocks
            .filter(({ tool }) => tool === from)
            .map((mock) => ({ ...mock, tool: to }))
          const isKnown = mocks.some(({ tool }) => tool === to)
          return copies.length > 0 && !isKnown ? { mocks: [...mocks, ...copies] } : {}
        }),
      ),
    async changeWithUndo(changes, text) {
      await change(changes)

      const { place } = useEditedColumn.getState()
      const undo = () => changeLater(id, (now) => undone(now, place, agent, changes))
      notify({ text, undo })
    },
  }
}

function undone(
  experiment: Experiment,
  place: number,
  before: AgentFile,
  changes: Partial<AgentFile>,
): ExperimentChanges {
  const variant = variantsOf(experiment)[place]
  const now = variant && agentOf(experiment, variant)
  if (typeof now !== 'object') throw new Error('Nothing was undone, since its column has gone.')

  const reverted = fieldsOf(undoChange(before, { ...before, ...changes }, now))
  const settings = Object.fromEntries(Object.keys(changes).map((key) => [key, reverted[key]]))
  return changesTo(experiment, withSettings({ experiment, place }, settings).experiment)
}

export function ToolsTab({ edited, comparison, agent }: AgentTabProps): ReactNode {
  const { tools } = agent
  const earlier = comparison.earlier?.agent.tools
  const id = idOfSetting(edited, 'tools')
  const ready = useReadyEditors(tools.length)

  const describe = (tool: ToolEntry, description: string): void => {
    const changed = tools.map((other) => (other === tool ? { ...tool, description } : other))
    edited.edit((column) => withSettings(column, { tools: changed }))
  }

  const descriptionOf = (tool: ToolEntry): ReactNode => {
    const { description } = resolve(tool)
    if (tool.kind === 'builtin' || tools.indexOf(tool) >= ready)
      return <p className="muted prose">{description}</p>

    const old = earlier?.find(({ name }) => name === tool.name)
    return (
      <PromptEditor
        look="bare"
        label={`Description of ${tool.name}`}
        id={`${id} ${tool.name}`}
        value={description}
        onChange={(text) => describe(tool, text)}
        since={earlier && (old ? resolve(old).description : '')}
        isReadOnly={edited.isReadOnly}
        placeholder="What it does, and when to use it"
      />
    )
  }

  return (
    <>
      <ScopeLine edited={edited} setting="tools" noun="tools" />
      <div className="row version-row">
        <VersionBar {...{ edited, comparison }} />
      </div>
      <FormPane edited={edited}>
        <ToolList owner={ownerFor(edited, agent)} below={descriptionOf} />
        <MockList {...edited} />
      </FormPane>
    </>
  )
}
