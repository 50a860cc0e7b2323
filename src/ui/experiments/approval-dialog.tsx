import type { ReactNode } from 'react'
import type { Needs } from '../../experiments/running/needs'
import type { Experiment } from '../../formats/experiment-file'
import { commandLine } from '../../lib/command-line'
import { count } from '../../lib/numbers'
import { Dialog, DialogFoot } from '../base/controls/dialog'
import { closeDialog } from '../base/stores/screen'

const UNTIL_RELOAD = 'You are not asked again for this experiment until the page is reloaded.'

/** Some runs that are about to start. */
export interface RunsToStart {
  readonly needs: Needs
  readonly runs: { readonly unrun: number }
}

/** What the runs that are left may do outside: start the command, or call these tools. */
export function approvalsOf({ command }: Experiment, { needs, runs }: RunsToStart): string[] {
  if (runs.unrun === 0) return []
  return command ? [commandLine(command)] : needs.approvals
}

interface ApprovalProps {
  readonly experiment: Experiment
  readonly summary: RunsToStart
  readonly onApprove: () => void
}

export function ApprovalDialog({ experiment, summary, onApprove }: ApprovalProps): ReactNode {
  const { title, description } = questionAbout(experiment, summary.runs.unrun)

  const approve = (): void => {
    closeDialog()
    onApprove()
  }

  return (
    <Dialog title={title} description={`${description} ${UNTIL_RELOAD}`}>
      <p className="prose mono">{approvalsOf(experiment, summary).join(', ')}</p>
      <DialogFoot action="Allow and run" onAction={approve} />
    </Dialog>
  )
}

function questionAbout(
  { command, start }: Experiment,
  runs: number,
): { title: string; description: string } {
  if (!command)
    return {
      title: 'Allow these tools?',
      description: `${runs === 1 ? 'The run' : `Each of ${runs} runs`} may call them, with no further question. They can change things outside.`,
    }

  return {
    title: `Start this command ${count(runs, 'time')}?`,
    description: start
      ? 'The recording answers the earlier steps, at no cost. But your real tools run each time, for those steps too, so what they send or change happens again.'
      : 'Your real tools run each time, so what they send or change happens again.',
  }
}
