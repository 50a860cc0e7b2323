import './welcome.css'
import { type ReactNode, useEffect, useState } from 'react'
import type { AgentFile } from '../../../formats/agent-file'
import { Card } from '../../base/controls/card'
import { CopyButton } from '../../base/controls/text-block'
import { inputAtCursor } from '../../base/stores/debugging'
import { EXAMPLES, exampleInput, loadExample, runExample } from '../../base/stores/examples'
import { attempt } from '../../base/stores/notices'
import { hrefOf } from '../../base/stores/route'
import { useView } from '../../base/stores/session'
import { agentOf } from '../../base/stores/sessions'
import { KEPT_HERE_ONLY } from '../transfer/storage-warning'

/** What an empty conversation shows: the agent's own example if it has one, or else the built-in examples. */
export function Welcome(): ReactNode {
  const agent = agentOf(useView().state)
  const [examples, setExamples] = useState<AgentFile[]>([])

  useEffect(() => attempt(Promise.all(EXAMPLES.map(loadExample)).then(setExamples)), [])

  if (agent.example || agent.name) {
    return (
      <div className="scroller welcome">
        <h2>{agent.name ?? 'This agent'}</h2>
        <p className="muted">{agent.description ?? 'Send a message to begin.'}</p>
        {agent.example && (
          <Card
            title="Try it"
            text={agent.example.prompt}
            onClick={() => attempt(inputAtCursor(...exampleInput(agent)))}
          />
        )}
      </div>
    )
  }

  return (
    <div className="scroller welcome">
      <h2>Watch an agent work, step by step</h2>
      <p className="muted">
        The examples run on a scripted demo model, with no key. For a real model, add a connection.
        To open another agent's log, drop it here.
      </p>
      <ul className="examples" aria-label="Examples">
        {examples.map((example, index) => (
          <li key={example.name}>
            <Card
              title={example.name}
              text={example.description}
              onClick={() => attempt(runExample(example))}
            />
            <CopyButton
              label="Copy link"
              text={new URL(hrefOf({ example: EXAMPLES[index] }), location.href).href}
            />
          </li>
        ))}
      </ul>
      <small className="muted">{KEPT_HERE_ONLY}</small>
    </div>
  )
}
