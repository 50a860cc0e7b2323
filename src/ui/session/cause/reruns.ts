import { attempt } from '../../base/stores/notices'
import { openSession } from '../../base/stores/sessions'
import { causeService } from './service'
import { useShown } from './shown'

/** Opens a stored run of the investigation on screen in the debugger. */
export function openRerun(key: string): void {
  const id = useShown.getState().investigation?.id
  if (id)
    attempt(causeService().then(async (remote) => openSession(await remote.sessionOf(id, key))))
}
