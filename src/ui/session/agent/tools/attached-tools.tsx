import type { ReactNode } from 'react'
import type { AgentFile } from '../../../../formats/agent-file'
import { parseJson } from '../../../../lib/json'
import { resolve, type ToolEntry, toolSchema } from '../../../../tools/entries'
import { Dialog, DialogFoot } from '../../../base/controls/dialog'
import { EntryRow } from '../../../base/controls/entry-row'
import { EditorField } from '../../../base/controls/fields'
import { useFields } from '../../../base/controls/use-fields'
import { toJson } from '../../../base/format'
import { changeAgent } from '../../../base/stores/debugging'
import { attempt } from '../../../base/stores/notices'
import { closeDialog, showDialog } from '../../../base/stores/screen'
import { useSession } from '../../../base/stores/session'
import { agentOf } from '../../../base/stores/sessions'

/** The run may have gone on since the tool was shown, so this starts from the tools as they are now. */
async function changeTool(name: string, changes: object): Promise<void> {
  const { tools } = agentOf(useSession.getState().view.state)
  if (!tools.some((tool) => tool.name === name))
    throw new Error(`The agent no longer offers ${name}.`)

  return changeAgent({
    tools: tools.map((tool) =>
      tool.name === name ? toolSchema.parse({ ...tool, ...changes }) : tool,
    ),
  })
}

/** The user's own process runs these tools, so only what the model is told of them can change. */
export function AttachedTools({ agent }: { readonly agent: AgentFile }): ReactNode {
  if (agent.tools.length === 0) return <p className="muted">Its requests offer no tools.</p>

  return (
    <ul className="entries" aria-label="Tools">
      {agent.tools.map((tool) => (
        <EntryRow
          key={tool.name}
          name={tool.name}
          isOn={tool.enabled !== false}
          onSwitch={(on) => attempt(changeTool(tool.name, { enabled: on ? undefined : false }))}
          onOpen={() => showDialog(<DefinitionDialog tool={tool} />)}
        />
      ))}
    </ul>
  )
}

function DefinitionDialog({ tool }: { readonly tool: ToolEntry }): ReactNode {
  const { values, bind, isDirty } = useFields(() => {
    const { description, parameters } = resolve(tool)
    return { description, parameters: toJson(parameters) }
  })

  const save = async (): Promise<void> => {
    if (isDirty)
      await changeTool(tool.name, { ...values, parameters: parseJson(values.parameters) })
    closeDialog()
  }

  return (
    <Dialog title={tool.name} description="What the model is told of this tool." size="medium">
      <EditorField label="Description" {...bind('description')} />
      <EditorField label="Parameters" language="json" {...bind('parameters')} />
      <DialogFoot action="Save" onAction={save} />
    </Dialog>
  )
}
