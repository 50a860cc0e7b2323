import { proxy } from 'comlink'
import pLimit from 'p-limit'
import { type ReactNode, useEffect } from 'react'
import { messageOf } from '../../../lib/errors'
import type { ExperimentUpdate } from '../../../worker/api'
import { afterPress } from '../../base/presses'
import { experimentService } from '../../base/stores/experiments'
import { inOrder } from '../../base/stores/session'
import { useShownMark } from './marks'
import { resumeSearch } from './search'
import { causeService } from './service'
import { useShown } from './shown'

/** Keeps `useShown` current while its session is on screen, whichever tab is shown. */
export function CauseWatch(): ReactNode {
  const id = useShownMark()?.id

  useEffect(() => (id ? watch(id) : undefined), [id])
  return null
}

/** Gives a way to stop. Updates that come during a reading count as one. */
function watch(id: string): () => void {
  const inTurn = pLimit(1)
  let latest: ExperimentUpdate | undefined
  let wasOwn = false
  let isWanted = true

  const read = async (): Promise<void> => {
    if (!latest || !isWanted) return

    const { access, isRunning } = latest
    if (access === 'deleted') return useShown.setState({ access, isRunning })

    const investigation = await (await causeService()).read(id)
    await afterPress()
    if (!isWanted) return

    useShown.setState(({ revision }) => ({
      ...{ investigation, access, isRunning },
      failure: undefined,
      revision: revision + 1,
    }))
    if (access === 'own' && !wasOwn) resumeSearch(investigation)
    wasOwn = access === 'own'
  }

  const fail = (error: unknown): void => {
    if (isWanted) useShown.setState({ failure: messageOf(error) })
  }

  const receive = (update: ExperimentUpdate): void => {
    latest = update
    if (inTurn.pendingCount === 0) inTurn(read).catch(fail)
  }

  inOrder(async () => (await experimentService()).watch(id, proxy(receive))).catch(fail)

  return () => {
    isWanted = false
    useShown.setState({ investigation: undefined, failure: undefined, isRunning: false })
    void inOrder(async () => (await experimentService()).unwatch())
  }
}
