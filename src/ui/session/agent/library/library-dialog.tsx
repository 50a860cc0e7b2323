import { Plus, Upload } from 'lucide-react'
import type { ReactNode } from 'react'
import { type AgentFile, readAgentFile } from '../../../../formats/agent-file'
import type { SavedAgent } from '../../../../worker/api'
import { Button } from '../../../base/controls/button'
import { Dialog } from '../../../base/controls/dialog'
import { FileButton } from '../../../base/controls/file-button'
import { MoreMenu } from '../../../base/controls/menu'
import { Empty } from '../../../base/controls/panel'
import { downloadKeyless } from '../../../base/stores/download'
import {
  addAgent,
  deleteAgent,
  importAgent,
  saveAgent,
  savedAs,
  useLibrary,
} from '../../../base/stores/library'
import { attempt } from '../../../base/stores/notices'
import { closeDialog, showDialog } from '../../../base/stores/screen'
import { newBlankSession, startAgent } from '../../../base/stores/sessions'
import { HistoryDialog } from './history-dialog'

export function LibraryDialog(): ReactNode {
  const agents = useLibrary((store) => store.agents)

  return (
    <Dialog title="Agents" description="Your saved agents, each with the history of its prompts.">
      {agents.length === 0 && (
        <Empty>None yet. Choose Save in the Agent panel, or import an agent file.</Empty>
      )}
      <ul className="stack" aria-label="Saved agents">
        {agents.map((saved) => (
          <AgentRow key={saved.name} saved={saved} />
        ))}
      </ul>
      <div className="row wrap">
        <FileButton icon={Upload} accept=".json" onFile={importAgent}>
          Add from a file
        </FileButton>
        <Button icon={Plus} onClick={() => attempt(newBlankSession().then(closeDialog))}>
          Start with a blank agent
        </Button>
      </div>
    </Dialog>
  )
}

function AgentRow({ saved }: { readonly saved: SavedAgent }): ReactNode {
  const { name, savedAt, file } = saved

  const start = async (): Promise<void> => {
    await startAgent(readAgentFile(file))
    closeDialog()
  }

  const items = [
    { label: 'Duplicate', run: () => attempt(addAgent(readAgentFile(file), name)) },
    {
      label: 'Prompt history',
      run: () => showDialog(<SavedHistory name={name} />),
    },
    {
      label: 'Export',
      hint: 'An agent file, with its earlier prompts',
      run: () => downloadKeyless(file, name, 'json'),
    },
    { label: 'Delete', run: () => attempt(deleteAgent(saved)) },
  ]

  return (
    <li className="row">
      <span className="clip grow">
        <b>{name}</b> <small className="muted">{new Date(savedAt).toLocaleString()}</small>
      </span>
      <Button
        aria-label={`Start ${name}`}
        title="Start a session with it"
        onClick={() => attempt(start())}
      >
        Start
      </Button>
      <MoreMenu items={items} label={`Actions for ${name}`} />
    </li>
  )
}

function SavedHistory({ name }: { readonly name: string }): ReactNode {
  const saved = useLibrary(() => savedAs(name))
  const agent = readAgentFile(saved?.file ?? '{}')

  const restore = (changes: Partial<AgentFile>): Promise<void> =>
    saveAgent({ ...agent, ...changes }, name)
  return <HistoryDialog agent={agent} onRestore={restore} />
}
