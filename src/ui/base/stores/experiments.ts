import type { Remote } from 'comlink'
import type { ExperimentService } from '../../../worker/api'
import { stopBy } from './cursor'
import { dismissError } from './notices'
import { writeRoute } from './route'
import { useScreen } from './screen'
import { inOrder, useSession } from './session'
import { statusOf } from './status'
import { worker } from './worker'

let remote: Promise<Remote<ExperimentService>> | undefined

export function experimentService(): Promise<Remote<ExperimentService>> {
  remote ??= worker.experimentService()
  return remote
}

/** With no id, this shows the list of experiments. */
export function openExperiment(id = ''): void {
  dismissError()
  useScreen.setState(({ visits }) => ({ experiment: id, visits: visits + 1 }))
  writeRoute({ experiment: id }, 'push')
}

/** Sets up runs from the stop at the cursor, with and without what the user changed there. */
export function experimentFromCursor(name: string): Promise<void> {
  return inOrder(async () => {
    const { id, view } = useSession.getState()
    const isAtRest = view.at === Infinity && statusOf(view.state).kind !== 'running'
    const length = isAtRest ? Infinity : (stopBy(view.trace, view.at)?.seq ?? 1)

    openExperiment(
      await (await experimentService()).addFromStop(id, length, `From a stop in ${name}`),
    )
  })
}
