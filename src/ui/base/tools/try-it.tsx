import { Play } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { parseArguments } from '../../../lib/json'
import { formatDuration } from '../../../lib/numbers'
import type { ToolOutput } from '../../../log/events'
import { textOf } from '../../../log/message'
import type { ToolEntry } from '../../../tools/entries'
import { Button } from '../controls/button'
import { Images } from '../controls/images'
import { useProblem } from '../controls/problem'
import { TextBlock } from '../controls/text-block'
import { admit } from '../stores/admit'
import { attempt } from '../stores/notices'
import { worker } from '../stores/worker'
import { useArgumentsForm } from './arguments-form'

interface TryProps {
  readonly parameters: string
  /** Gives the tool as it is typed. */
  readonly read: () => ToolEntry
  readonly files: () => Map<string, string>
  /** The secrets that are typed, which a trial uses and does not keep. */
  readonly secrets: ReadonlyMap<string, string>
  readonly onOutput: (output: ToolOutput) => void
  readonly onSave: (input: unknown, output: ToolOutput) => void
}

interface Tried {
  readonly input: unknown
  readonly output: ToolOutput
  readonly ms: number
}

export function TryIt({ parameters, read, files, secrets, onOutput, onSave }: TryProps): ReactNode {
  const [text, fields] = useArgumentsForm(parameters)
  const [tried, setTried] = useState<Tried | 'running'>()
  const [problem, guard] = useProblem()

  const run = async (): Promise<void> => {
    const entry = read()
    const began = performance.now()
    setTried('running')

    const output = await worker.checks
      .tryTool(entry, admit(text), files(), secrets)
      .finally(() => setTried(undefined))
    setTried({ input: parseArguments(text), output, ms: performance.now() - began })
    onOutput(output)
  }

  return (
    <section className="stack" aria-label="Try it">
      <h3>Try it</h3>
      {fields}
      {tried === 'running' ? (
        <Button onClick={() => attempt(worker.checks.cancelTry())}>Cancel the call</Button>
      ) : (
        <Button icon={Play} onClick={() => guard(run)}>
          Run
        </Button>
      )}
      {problem}
      {tried && tried !== 'running' && (
        <TriedOutput {...tried} onSave={() => onSave(tried.input, tried.output)} />
      )}
    </section>
  )
}

function TriedOutput({ output, ms, onSave }: Tried & { readonly onSave: () => void }): ReactNode {
  const { content, isError, console, writes } = output
  const [isSaved, setSaved] = useState(false)

  const save = (): void => {
    onSave()
    setSaved(true)
  }

  return (
    <>
      <TextBlock
        label={isError ? 'Error' : 'Output'}
        text={textOf(content)}
        tools={<small className="muted">{formatDuration(ms)}</small>}
      />
      <Images content={content} />
      {console && <TextBlock label="Console" text={console.join('\n')} />}
      {writes && (
        <p className="muted">
          In a run it would write {writes.map(({ path }) => path).join(', ')}.
        </p>
      )}
      {isSaved ? (
        <p className="muted">Added under Mocked results.</p>
      ) : (
        <Button onClick={save}>Save as mock</Button>
      )}
    </>
  )
}
