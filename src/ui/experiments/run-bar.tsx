import { Play, Square } from 'lucide-react'
import { type ReactNode, useEffect, useEffectEvent } from 'react'
import { lacksServer } from '../../experiments/workbench/connect'
import type { GridSummary } from '../../experiments/workbench/grid-summary'
import { count } from '../../lib/numbers'
import type { Model } from '../../log/request'
import { Button } from '../base/controls/button'
import { useScreen } from '../base/stores/screen'
import { useFixWork } from '../base/suggestions/use-fixes'
import { useCanRunCommand } from './command-note'
import { cancelRuns, run, runOnceMore, useRemarkOn } from './running'
import { useSummary } from './use-asked'
import { type Editing, useIsReadOnly, useWorkbench } from './use-experiment'

const KEYS = /Mac|iPhone|iPad/.test(navigator.platform) ? '⌘ Enter' : 'Ctrl+Enter'

/** Says what a run would take before it starts, and shows its progress once it has started. */
export function RunBar({ id, experiment }: Editing): ReactNode {
  const summary = useSummary((store) => store.summary)
  const isRunning = useWorkbench((store) => store.isRunning)
  const isSuggesting = useFixWork(id).phase !== undefined
  const remark = useRemarkOn(experiment)
  // A command that runs elsewhere can only have its runs graded again.
  const canStart = useCanRunCommand(experiment) || !experiment.command
  const { runs, needs } = summary ?? {}

  const canGrade = runs !== undefined && runs.done + runs.unrun < runs.all
  const isDisabled = useIsReadOnly() || !(canStart || canGrade)
  const isUnchanged = remark && !remark.stopped && runs !== undefined && runs.done === runs.all

  const begin = (): void => {
    if (!isDisabled) run()
  }
  useRunKey(begin)

  // The line that offers a connection says why, and it is no mistake of the user's.
  const awaitsModel = needs?.problem && needs.models.some(isUnconnected) && lacksServer(experiment)
  const problem = awaitsModel ? undefined : needs?.problem

  const status =
    (awaitsModel ? 'Connect a model to run this.' : problem) ??
    (isSuggesting ? 'Suggesting a fix' : undefined) ??
    (runs && isRunning
      ? `${runs.finished} of ${runs.all} runs`
      : canStart && summary && describeLeft(summary, isUnchanged))

  return (
    <div className="row run-bar">
      <output
        aria-label="Experiment status"
        title={summary?.estimate.basis}
        className={problem ? 'problem' : 'muted'}
      >
        {status}
      </output>
      {isRunning && !isSuggesting && (
        <progress aria-label="Runs finished" value={runs?.finished} max={runs?.all} />
      )}
      {isUnchanged && runs.all > 0 && canStart && (
        <Button title="Adds a repeat, for a fresh sample of every answer" onClick={runOnceMore}>
          Sample again
        </Button>
      )}
      {isRunning && (
        <Button icon={Square} onClick={() => cancelRuns(id)}>
          Cancel
        </Button>
      )}
      <Button
        look="primary"
        icon={Play}
        aria-keyshortcuts="Control+Enter Meta+Enter"
        disabled={isDisabled}
        onClick={begin}
      >
        Run
        <kbd aria-hidden>{KEYS}</kbd>
      </Button>
    </div>
  )
}

/** Says why the last runs stopped early, until the user edits or runs again. */
export function StoppedBanner({ experiment }: Editing): ReactNode {
  const stopped = useRemarkOn(experiment)?.stopped

  return (
    stopped && (
      <p className="banner stopped" role="alert" data-tone="error">
        {stopped}
      </p>
    )
  )
}

function isUnconnected({ api, baseUrl }: Model): boolean {
  return api !== 'demo' && !baseUrl
}

function describeLeft({ runs, estimate, refused }: GridSummary, isUnchanged = false): string {
  if (runs.all === 0) return 'Type a message in the first case.'

  const skipped = refused > 0 && `${count(refused, 'case')} cannot be run: see Failing.`
  return [isUnchanged && 'Nothing has changed.', estimate.text, skipped].filter(Boolean).join(' ')
}

/** The key is taken on its way down, since an editor would make a new line of it. A form that has its own use for it says so with `data-takes-run-key`. */
function useRunKey(onPress: () => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent): void => {
    const { key, ctrlKey, metaKey, altKey, isComposing, repeat, target } = event
    if (key !== 'Enter' || !(ctrlKey || metaKey) || altKey || isComposing) return

    const isTaken =
      target instanceof Element && target.closest('[role=dialog], [data-takes-run-key]')
    if (isTaken || useScreen.getState().dialog) return

    event.preventDefault()
    event.stopPropagation()
    if (!repeat) onPress()
  })

  useEffect(() => {
    addEventListener('keydown', onKeyDown, { capture: true })
    return () => removeEventListener('keydown', onKeyDown, { capture: true })
  }, [])
}
