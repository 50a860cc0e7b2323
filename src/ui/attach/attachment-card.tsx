import { Play, Square } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { AttachmentSummary } from '../../attach/control-messages'
import { commandLine } from '../../lib/command-line'
import type { LinkState } from '../../worker/api'
import { Button } from '../base/controls/button'
import { Facts } from '../base/controls/facts'
import { Check, TextField } from '../base/controls/fields'
import { Form } from '../base/controls/form'
import { TextBlock } from '../base/controls/text-block'
import { openCommandWorkbench, startRun, stopRun } from '../base/stores/attach'
import { attempt } from '../base/stores/notices'
import { RunList } from './run-list'

/** One `stepwell attach`: what it runs, where requests go, and its runs. */
export function AttachmentCard({ link }: { readonly link: LinkState }): ReactNode {
  const { address, summary, isGone, problems } = link
  if (!summary) return !isGone && <p className="muted">Waiting for stepwell attach to answer…</p>

  const { command, reset, upstreams, variables, runs } = summary
  const title = command ? commandLine(command) : 'An agent that you start yourself'
  const exports = Object.entries(variables).map((pair) => commandLine(['export', pair.join('=')]))

  return (
    <section className="stack attachment" aria-label={title}>
      <div className="row">
        <h2 className={command ? 'grow mono' : 'grow'}>{title}</h2>
        <span className="muted">{isGone ? 'Exited' : 'Connected'}</span>
        {command && !isGone && (
          <Button
            title="Edit its prompt, and run it on many cases"
            onClick={() => attempt(openCommandWorkbench(link))}
          >
            Open in workbench
          </Button>
        )}
      </div>

      {!isGone && (
        <>
          <Facts
            facts={{
              'OpenAI requests go to': upstreams.openai,
              'Anthropic requests go to': upstreams.anthropic,
              ...(reset && { 'Before each rerun': reset }),
            }}
          />
          <TextBlock label="Variables" text={exports.join('\n')} />
          <StartForm address={address} summary={summary} />
        </>
      )}
      <RunList runs={runs} hasCommand={Boolean(command)} problems={problems} isGone={isGone} />
    </section>
  )
}

interface StartProps {
  readonly address: string
  readonly summary: AttachmentSummary
}

function StartForm({ address, summary: { command, names, runs } }: StartProps): ReactNode {
  const last = runs.at(-1)
  const [typed, setTyped] = useState<Record<string, string>>({})
  const [pause, setPause] = useState(false)

  const values = { ...last?.values, ...typed }
  const isRunning = last?.status.kind === 'running'
  const action = command ? (last ? 'Run again' : 'Run') : 'Record a new run'

  return (
    <Form onSubmit={() => startRun(address, { values, pause })}>
      {names.map((name) => (
        <TextField
          key={name}
          label={name}
          value={values[name] ?? ''}
          onChange={(value) => setTyped({ ...typed, [name]: value })}
        />
      ))}
      <div className="row wrap">
        <Button
          type="submit"
          look="primary"
          icon={Play}
          title={isRunning ? 'Stops the run that is going on first' : undefined}
        >
          {action}
        </Button>
        <Button
          icon={Square}
          disabled={!isRunning}
          title={command ? 'End the command and its children' : 'End this run'}
          onClick={() => attempt(stopRun(address))}
        >
          Stop
        </Button>
        <Check label="Pause before the first request" value={pause} onChange={setPause} />
      </div>
    </Form>
  )
}
