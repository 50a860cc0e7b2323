import type { ReactNode } from 'react'
import { variablesIn } from '../../agent/prompt'
import { attachOf } from '../../debugger/imported'
import { isRunBy, withPlaceholder } from '../../experiments/command/command'
import type { Experiment } from '../../formats/experiment-file'
import { commandLine } from '../../lib/command-line'
import { Button } from '../base/controls/button'
import { useAttachments } from '../base/stores/attachments'
import { experimentService, openExperiment } from '../base/stores/experiments'
import { attempt } from '../base/stores/notices'
import { inOrder } from '../base/stores/session'
import type { Editing } from './use-experiment'

/** Whether a `stepwell attach` is there that can run the experiment's command. */
export function useCanRunCommand(experiment: Experiment): boolean {
  return useAttachments(({ links }) =>
    links.some(({ summary, isGone }) => !isGone && isRunBy(experiment, summary)),
  )
}

function attaching(command: readonly string[]): string {
  return commandLine(['stepwell', 'attach', '--', ...command])
}

/** Says what runs the user's own agent, or that nothing does. */
export function CommandNote({ id, experiment }: Editing): ReactNode {
  const { command, start } = experiment
  const canRun = useCanRunCommand(experiment)

  const copyForBrowser = async (): Promise<void> =>
    openExperiment(await (await inOrder(experimentService)).copyWithoutCommand(id))

  if (!command && !(start && attachOf(start.log))) return null
  if (!command)
    return (
      <p className="model-line muted">
        No stepwell attach can start your agent, so these runs go on in the browser, as from an
        import. Your tools do not run: the recording answers their calls.
      </p>
    )

  return (
    <div className="row model-line">
      <p className="grow command-note">
        {canRun ? <Connected {...{ command, start }} /> : <Unconnected {...{ command, start }} />}
      </p>
      {!canRun && start && (
        <Button title="In a copy, as from an import" onClick={() => attempt(copyForBrowser())}>
          Go on in the browser
        </Button>
      )}
    </div>
  )
}

interface NoteProps extends Pick<Experiment, 'start'> {
  readonly command: readonly string[]
}

function Connected({ command, start }: NoteProps): ReactNode {
  const takesValues = command.flatMap(variablesIn).length > 0

  return (
    <>
      <code>{commandLine(command)}</code> is started by stepwell attach for each run. Your real
      tools run each time.
      {!start && !takesValues && (
        <>
          {' '}
          It runs only as you typed it. For cases to fill an argument, attach it with a name in that
          place, such as <code>{attaching(withPlaceholder(command))}</code>.
        </>
      )}
    </>
  )
}

function Unconnected({ command, start }: NoteProps): ReactNode {
  return start ? (
    <>
      <code>{commandLine(command)}</code> runs under <code>stepwell eval</code>, since its stepwell
      attach is not connected. Export the experiment file, run it with <code>--out</code>, and
      import the results.
    </>
  ) : (
    <>
      This page starts no program by itself. If you trust this command, type{' '}
      <code>{attaching(command)}</code> and open the URL that it prints. Or run the experiment file
      with <code>stepwell eval</code>.
    </>
  )
}
