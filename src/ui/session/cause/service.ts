import type { Remote } from 'comlink'
import type { CauseService, ExperimentChanges } from '../../../worker/api'
import { admitting } from '../../base/stores/admit'
import { inOrder } from '../../base/stores/session'
import { worker } from '../../base/stores/worker'

let remote: Promise<Remote<CauseService>> | undefined

export function causeService(): Promise<Remote<CauseService>> {
  remote ??= worker.causeService().then((service) => admitting(service))
  return remote
}

export function changeInvestigation(id: string, changes: ExperimentChanges): Promise<void> {
  return inOrder(async () => (await causeService()).change(id, changes))
}
