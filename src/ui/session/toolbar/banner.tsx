import { FlaskConical, History } from 'lucide-react'
import type { ReactNode } from 'react'
import { describeStop } from '../../../debugger/stops'
import { Button } from '../../base/controls/button'
import { ElsewhereBanner } from '../../base/controls/elsewhere-banner'
import { isPast, moveCursor, stopBy } from '../../base/stores/cursor'
import { openExperiment } from '../../base/stores/experiments'
import { attempt } from '../../base/stores/notices'
import { useSession, useView } from '../../base/stores/session'
import { useCurrentRecord } from '../../base/stores/sessions'
import { worker } from '../../base/stores/worker'
import { openInvestigation, useMarks } from '../cause/marks'

/** Says so when what is on screen is not the live, stored session. */
export function Banner(): ReactNode {
  const view = useView()
  const experiment = useCurrentRecord()?.experiment
  const saving = useSession((store) => store.saving)

  if (saving.kind === 'failed') {
    return (
      <p className="banner" role="alert" data-tone="error">
        The browser could not store this session ({saving.message}). Export it now, or delete other
        sessions.
      </p>
    )
  }

  if (saving.kind === 'deleted') {
    return (
      <p className="banner" role="alert" data-tone="error">
        This session has been deleted. To keep what you see here, fork it.
      </p>
    )
  }

  if (saving.kind === 'elsewhere') {
    return (
      <ElsewhereBanner onTakeOver={() => worker.takeOver(useSession.getState().id)}>
        Another tab has this session open, and this one follows it. Taking over pauses it at its
        next stop.
      </ElsewhereBanner>
    )
  }

  if (!isPast(view)) return experiment ? <RunBanner experiment={experiment} /> : null
  const stop = stopBy(view.trace, view.at)
  const step = view.trace.stepBefore(view.at)

  return (
    <div className="banner past">
      <History aria-hidden />
      <span className="clip">
        Looking at the past: <b>{stop ? describeStop(stop) : 'the start'}</b>
        {step && `, step ${step}`}. Going on or editing from here{' '}
        {saving.kind === 'attached' ? 'starts the command again' : 'makes a fork'}.
      </span>
      <Button look="quiet" onClick={() => moveCursor(Infinity)}>
        Back to now
      </Button>
    </div>
  )
}

function RunBanner({ experiment }: { readonly experiment: string }): ReactNode {
  const mark = useMarks(({ marks }) => marks.find(({ id }) => id === experiment))
  const goBack = (): void => (mark ? attempt(openInvestigation(mark)) : openExperiment(experiment))

  return (
    <div className="banner past">
      <FlaskConical aria-hidden />
      <span className="clip">
        This is {mark ? 'a rerun of an investigation' : 'a run of an experiment'}. Fork it to keep
        it among your sessions.
      </span>
      <Button look="quiet" onClick={goBack}>
        Back to the {mark ? 'investigation' : 'experiment'}
      </Button>
    </div>
  )
}
