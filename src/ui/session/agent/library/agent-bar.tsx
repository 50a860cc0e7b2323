import { History, Save } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { AgentFile } from '../../../../formats/agent-file'
import { promptHistory } from '../../../../formats/prompt-history'
import { Button } from '../../../base/controls/button'
import { Dialog } from '../../../base/controls/dialog'
import { TextField } from '../../../base/controls/fields'
import { Form } from '../../../base/controls/form'
import { isPast } from '../../../base/stores/cursor'
import { changeAgent } from '../../../base/stores/debugging'
import { saveAgent, savedAs } from '../../../base/stores/library'
import { closeDialog, showDialog } from '../../../base/stores/screen'
import { useSession, useView, type View } from '../../../base/stores/session'
import { agentOf } from '../../../base/stores/sessions'
import { HistoryDialog } from './history-dialog'

function withHistory({ state, trace, at }: View): AgentFile {
  return { ...agentOf(state), history: promptHistory(trace.log.eventsIn(0, at)) }
}

/** Heads the Agent panel. */
export function AgentBar({ agent }: { readonly agent: AgentFile }): ReactNode {
  return (
    <div className="heading">
      <span className="clip">
        <b>{agent.name ?? 'Unnamed agent'}</b>
      </span>
      <Button look="quiet" icon={History} onClick={() => showDialog(<SessionHistory />)}>
        History
      </Button>
      <Button
        look="quiet"
        icon={Save}
        aria-label="Save agent"
        onClick={() => showDialog(<SaveDialog name={agent.name} />)}
      >
        Save
      </Button>
    </div>
  )
}

function SessionHistory(): ReactNode {
  const agent = withHistory(useView())

  const restore = async (changes: Partial<AgentFile>): Promise<void> => {
    await changeAgent(changes)
    closeDialog()
  }
  return <HistoryDialog agent={agent} onRestore={restore} />
}

function SaveDialog(props: { readonly name: string | undefined }): ReactNode {
  const [typed, setTyped] = useState(props.name ?? '')
  const name = typed.trim()

  const save = async (): Promise<void> => {
    const { view } = useSession.getState()
    if (name === '') throw new Error('Give it a name.')

    await saveAgent(withHistory(view), name)
    if (name !== props.name && !isPast(view)) await changeAgent({ name })
    closeDialog()
  }

  return (
    <Dialog
      title="Save agent"
      description="It is kept under Agents, where you can start sessions from it."
    >
      <Form onSubmit={save}>
        <TextField
          label="Name"
          value={typed}
          onChange={setTyped}
          hint={savedAs(name) && 'Replaces the saved agent of this name.'}
        />
        <Button type="submit" look="primary" className="push">
          Save
        </Button>
      </Form>
    </Dialog>
  )
}
