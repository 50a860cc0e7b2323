import pLimit from 'p-limit'
import { useEffect, useState } from 'react'
import { create } from 'zustand'
import { messageOf } from '../../../../lib/errors'
import type { ShownWhy } from '../../../../worker/api'
import { afterPress } from '../../../base/presses'
import { causeService } from '../service'
import { useShown } from '../shown'
import { startWork } from '../work'

interface WhyRun {
  readonly isRunning: boolean
  /** Why it stopped early. */
  readonly stopped?: string
}

/** By investigation. It outlives the panel, since the work goes on while another tab or session is shown. */
export const useWhyRuns = create<Record<string, WhyRun | undefined>>(() => ({}))

export function startWhy(id: string, why: ShownWhy): void {
  const { needs, mostTrials: runs, isWhole } = why

  startWork({ runs, needs, runsTools: isWhole, runsCommand: isWhole }, async (isApproved) => {
    if (useWhyRuns.getState()[id]?.isRunning) return
    useWhyRuns.setState({ [id]: { isRunning: true } })

    const running = causeService().then((remote) => remote.why.run(id, isApproved))
    const stopped = await running.then(() => undefined, messageOf)
    useWhyRuns.setState({ [id]: { isRunning: false, stopped } })
  })
}

interface Reading {
  readonly why?: ShownWhy
  readonly failure?: string
}

/** Follows the worker's findings. Changes that come during a reading count as one. */
export function useShownWhy(id: string): Reading {
  const [reading, setReading] = useState<Reading>({})

  useEffect(() => {
    const inTurn = pLimit(1)

    const read = async (): Promise<void> => {
      const why = await (await causeService()).why.read(id)
      await afterPress()
      setReading({ why })
    }
    const readSoon = (): void => {
      if (inTurn.pendingCount === 0)
        inTurn(read).catch((error: unknown) => setReading({ failure: messageOf(error) }))
    }

    readSoon()
    return useShown.subscribe(readSoon)
  }, [id])

  return reading
}
