import { type ReactNode, useState } from 'react'
import { commandLine } from '../../../lib/command-line'
import { count } from '../../../lib/numbers'
import { Dialog, DialogFoot } from '../../base/controls/dialog'
import { Check } from '../../base/controls/fields'
import { closeDialog } from '../../base/stores/screen'

const SIDE_BY_SIDE = 4

const TOOL_CHOICES = [
  ['stand', 'Do not run them', 'A rerun that makes such a call stands there, and does not count.'],
  ['simulate', 'Simulate their results', 'The model makes them up, and they are marked.'],
  ['run', 'Let them run', 'What they send or change then happens for real, in each such rerun.'],
] as const

export type ToolChoice = (typeof TOOL_CHOICES)[number][0]

interface ToolsProps {
  readonly tools: readonly string[]
  readonly runs: number
  readonly onChoose: (choice: ToolChoice) => void
}

export function ToolsDialog({ tools, runs, onChoose }: ToolsProps): ReactNode {
  const [chosen, setChosen] = useState<ToolChoice>('stand')

  const start = (): void => {
    closeDialog()
    onChoose(chosen)
  }

  return (
    <Dialog
      title="Let these tools run?"
      description={`They can change things outside. The recording answers the calls that it has, but up to ${count(runs, 'rerun')} may make new ones.`}
    >
      <p className="prose mono">{tools.join(', ')}</p>
      <div role="radiogroup" aria-label="New calls" className="stack">
        {TOOL_CHOICES.map(([choice, label, hint]) => (
          <label key={choice} className="check">
            <input
              type="radio"
              name="new-calls"
              checked={choice === chosen}
              onChange={() => setChosen(choice)}
            />
            <span className="field">
              {label} <small className="muted">{hint}</small>
            </span>
          </label>
        ))}
      </div>
      <DialogFoot action="Start" onAction={start} />
    </Dialog>
  )
}

interface CommandProps {
  readonly command: readonly string[]
  readonly runs: number
  readonly concurrency: number
  /** What was typed after `stepwell attach --reset`. */
  readonly reset: string | undefined
  readonly onApprove: (concurrency: number) => void
}

export function CommandDialog(props: CommandProps): ReactNode {
  const { command, runs, concurrency, reset, onApprove } = props
  const [isSideBySide, setIsSideBySide] = useState(concurrency > 1 && !reset)

  const approve = (): void => {
    closeDialog()
    onApprove(isSideBySide ? SIDE_BY_SIDE : 1)
  }

  return (
    <Dialog
      title={`Start this command up to ${count(runs, 'time')}?`}
      description="The recording answers the kept steps, at no cost. But your real tools run each time, for those steps too, so what they send or change happens again."
    >
      <p className="prose mono">{commandLine(command)}</p>
      {reset ? (
        <p>
          They run one at a time, and <code>{reset}</code> resets things for each.
        </p>
      ) : (
        <>
          <p>
            Nothing is reset between runs. For that, start <code>stepwell attach</code> with{' '}
            <code>--reset</code> and a command.
          </p>
          <Check
            label={`Run ${SIDE_BY_SIDE} at a time. They share no files or records.`}
            value={isSideBySide}
            onChange={setIsSideBySide}
          />
        </>
      )}
      <DialogFoot action="Allow and start" onAction={approve} />
    </Dialog>
  )
}
