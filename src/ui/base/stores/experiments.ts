import type { Remote } from 'comlink'
import type { Edit } from '../../../debugger/edits'
import type { ExperimentService } from '../../../worker/api'
import { admitting } from './admit'
import { dismissError } from './notices'
import { writeRoute } from './route'
import { useScreen } from './screen'
import { useSession, whenCurrent } from './session'
import { forkPoint } from './status'
import { mayDiscard } from './unsaved'
import { worker } from './worker'

let remote: Promise<Remote<ExperimentService>> | undefined

export function experimentService(): Promise<Remote<ExperimentService>> {
  remote ??= worker.experimentService().then((service) => admitting(service))
  return remote
}

/** With no id, this shows the list of experiments. */
export function openExperiment(id = ''): void {
  if (!mayDiscard()) return

  dismissError()
  useScreen.setState(({ visits }) => ({ page: { experiment: id }, visits: visits + 1 }))
  writeRoute({ experiment: id }, 'push')
}

export async function openImportedExperiment(id: string): Promise<void> {
  const { model } = useSession.getState().view.trace.head.config

  await (await experimentService()).adoptModel(id, model)
  openExperiment(id)
}

/**
 * Sets up runs from the stop at the cursor, with and without what the user changed there. An attached
 * session has no fork to make an edit in, so `made` gives the edit and its stop.
 */
export function experimentFromCursor(
  name: string,
  made?: { at: number; edit: Edit },
): Promise<void> {
  return whenCurrent(async () => {
    const { id, view } = useSession.getState()
    const length = made?.at ?? forkPoint(view)

    openExperiment(
      await (await experimentService()).fromSession.addFromStop(id, length, name, made?.edit),
    )
  })
}
