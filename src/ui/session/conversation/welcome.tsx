import './welcome.css'
import { Cable, FileUp, FolderUp, Plug, Search } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import type { AgentFile } from '../../../formats/agent-file'
import { isBlankAgent } from '../../../formats/kept-agent'
import { count } from '../../../lib/numbers'
import { oneLine } from '../../../lib/shorten'
import type { Model } from '../../../log/request'
import { ConnectionDialog, LocalModelsDialog } from '../../base/connections/lazy'
import { Button } from '../../base/controls/button'
import { Card } from '../../base/controls/card'
import { CopyButton } from '../../base/controls/copy-button'
import { chooseImport } from '../../base/import/importing'
import { inputAtCursor } from '../../base/stores/debugging'
import { EXAMPLES, exampleInput, loadExample, openExample } from '../../base/stores/examples'
import { openAttachScreen } from '../../base/stores/navigation'
import { attempt } from '../../base/stores/notices'
import { hrefOf } from '../../base/stores/route'
import { showDialog } from '../../base/stores/screen'
import { useView } from '../../base/stores/session'
import { agentOf, newBlankSession } from '../../base/stores/sessions'
import { KEPT_HERE_ONLY } from '../transfer/storage-warning'

/** What an empty conversation shows: the user's own agent, if it has one, and the three ways in. */
export function Welcome(): ReactNode {
  const agent = agentOf(useView().state)

  return (
    <div className="scroller welcome">
      {!isBlankAgent(agent) && <OwnAgent agent={agent} />}
      <Examples />
      <OwnRun />
      <Connecting model={agent.model} />
      <small className="muted">{KEPT_HERE_ONLY}</small>
    </div>
  )
}

interface PartProps {
  readonly title: string
  readonly text: ReactNode
  readonly children: ReactNode
}

function Part({ title, text, children }: PartProps): ReactNode {
  return (
    <div className="way-in">
      <h2>{title}</h2>
      <p className="muted">{text}</p>
      <div className="row wrap">{children}</div>
    </div>
  )
}

function OwnAgent({ agent }: { readonly agent: AgentFile }): ReactNode {
  const { name, description, example, system, tools } = agent
  const summary = `${count(tools.length, 'tool')} · ${oneLine(system) || 'No system prompt'}`

  return (
    <Part
      title={name ?? 'Your agent'}
      text={description ?? <span className="clip">{summary}</span>}
    >
      {example && (
        <Card
          title="Try it"
          text={example.prompt}
          onClick={() => attempt(inputAtCursor(...exampleInput(agent)))}
        />
      )}
      <Button onClick={() => attempt(newBlankSession())}>Start with a blank agent</Button>
    </Part>
  )
}

function Examples(): ReactNode {
  const [examples, setExamples] = useState<AgentFile[]>([])

  useEffect(() => attempt(Promise.all(EXAMPLES.map(loadExample)).then(setExamples)), [])

  return (
    <Part title="Watch an example" text="They run on a scripted demo model, with no key.">
      <ul className="examples" aria-label="Examples">
        {EXAMPLES.map((name, index) => (
          <li key={name} title={examples[index]?.description}>
            {examples[index] && <Example name={name} agent={examples[index]} />}
          </li>
        ))}
      </ul>
    </Part>
  )
}

function Example({ name, agent }: { readonly name: string; readonly agent: AgentFile }): ReactNode {
  return (
    <>
      <Card
        title={agent.name}
        text={agent.description}
        onClick={() => attempt(openExample(name))}
      />
      <CopyButton label="Copy link" text={new URL(hrefOf({ example: name }), location.href).href} />
    </>
  )
}

function OwnRun(): ReactNode {
  return (
    <Part
      title="Open your own run"
      text="A log from Claude Code, Codex or another agent. You can also drop it here."
    >
      <Button icon={FileUp} onClick={() => chooseImport('files')}>
        Open a file
      </Button>
      <Button icon={FolderUp} onClick={() => chooseImport('folder')}>
        Open a folder
      </Button>
      <Button icon={Cable} onClick={openAttachScreen}>
        Attach your agent
      </Button>
    </Part>
  )
}

function Connecting({ model }: { readonly model: Model }): ReactNode {
  const text = model.baseUrl
    ? `This session uses ${model.id}. Send it a message below.`
    : 'With a key, or from Ollama, LM Studio or llama.cpp.'

  return (
    <Part title="Connect a model" text={text}>
      <Button icon={Plug} onClick={() => showDialog(<ConnectionDialog />)}>
        Choose a provider
      </Button>
      <Button icon={Search} onClick={() => showDialog(<LocalModelsDialog />)}>
        Look on this computer
      </Button>
    </Part>
  )
}
