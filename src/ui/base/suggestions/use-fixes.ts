import { proxy } from 'comlink'
import { useEffect, useEffectEvent, useState } from 'react'
import { create } from 'zustand'
import type { Fixes } from '../../../cause/fix/findings'
import type { Offer } from '../../../cause/fix/offer'
import type { FixRequest } from '../../../cause/fix/suggest'
import { messageOf } from '../../../lib/errors'
import { stringifyJson } from '../../../lib/json'
import type { Model } from '../../../log/request'
import { afterPress } from '../presses'
import { attempt } from '../stores/notices'
import type { FixHost } from './fix-host'

/** What this tab is doing for one experiment. It outlives the panel, as the work does. */
interface Work {
  readonly phase?: 'proposing' | 'measuring' | undefined
  /** Why the last work stopped early. */
  readonly stopped?: string | undefined
  /** The model that the user chose to propose. */
  readonly proposer?: Model
}

const IDLE: Work = {}

const useWorks = create<Record<string, Work>>(() => ({}))

export function useFixWork(id: string): Work {
  return useWorks((works) => works[id] ?? IDLE)
}

export function noteWork(id: string, changes: Work): void {
  useWorks.setState((works) => ({ [id]: { ...works[id], ...changes } }))
}

/** The offer is asked for again, so that what the user allows is what runs. */
export function requestFixes(host: FixHost, request: FixRequest): void {
  const { id } = host

  const work = async (isApproved: boolean): Promise<void> => {
    if (useWorks.getState()[id]?.phase) return

    const onSaved = proxy(() => {
      if (!useWorks.getState()[id]?.phase) return

      sessionStorage.setItem(measuringKey(id), 'true')
      noteWork(id, { phase: 'measuring' })
    })
    noteWork(id, { phase: request.kind === 'suggest' ? 'proposing' : 'measuring' })

    const stopped = await host
      .service()
      .then(({ fixes }) => fixes.run(id, request, isApproved, onSaved))
      .then(() => undefined, messageOf)
    sessionStorage.removeItem(measuringKey(id))
    noteWork(id, { phase: undefined, stopped })
  }
  const begin = async (): Promise<void> =>
    host.start(await (await host.service()).fixes.offer(id, request), work)

  noteWork(id, { stopped: undefined })
  attempt(begin())
}

/** It is set while this tab measures, and so is found only after a reload. */
function measuringKey(id: string): string {
  return `stepwell.measuring.${id}`
}

/** Goes on with the measuring that a reload cut short, where the host does such things unasked. */
export function useResume(host: FixHost, view: FixView | undefined): void {
  const { phase } = useFixWork(host.id)
  const isDue = view?.goOn?.kind === 'resume' && !phase && !host.isReadOnly && !host.isRunning

  const resume = useEffectEvent(() => {
    const key = measuringKey(host.id)
    if (sessionStorage.getItem(key) === null) return

    sessionStorage.removeItem(key)
    if (host.resumesUnasked) requestFixes(host, { kind: 'resume' })
  })
  useEffect(() => {
    if (isDue) resume()
  }, [isDue])
}

/** What can be asked for now. An offer is a text where it says why there is none. */
export interface FixView {
  readonly fixes?: Fixes | undefined
  readonly suggest?: Offer | string
  readonly goOn?: { readonly kind: 'resume' | 'extend'; readonly offer: Offer | string }
  readonly problem?: string
}

/** The worker's latest answer, or nothing before the first. Offers are worked out only while nothing runs. */
export function useFixView(host: FixHost): FixView | undefined {
  const { id, target, revision, isRunning } = host
  const { phase, proposer } = useFixWork(id)
  const [shown, setShown] = useState<{ view: FixView; askedAt: number }>()

  const ask = useEffectEvent(async (): Promise<FixView> => {
    const { fixes: service } = await host.service()
    const fixes = await service.fixes(id)
    if (isRunning) return { ...shown?.view, fixes }

    const offerOf = (request: FixRequest) => service.offer(id, request).catch(messageOf)
    const kind = fixes && nextStepOf(fixes)
    return {
      fixes,
      suggest: await offerOf({ kind: 'suggest', target, proposer }),
      goOn: kind && { kind, offer: await offerOf({ kind }) },
    }
  })

  const subject = stringifyJson([id, target, revision, isRunning, phase, proposer])
  useEffect(() => {
    const askedAt = performance.now()

    void ask()
      .catch((error: unknown): FixView => ({ problem: messageOf(error) }))
      .then(async (view) => {
        await afterPress()
        setShown((old) => (old && old.askedAt > askedAt ? old : { view, askedAt }))
      })
  }, [subject])

  return shown?.view
}

function nextStepOf({ runs, canExtend }: Fixes): 'resume' | 'extend' | undefined {
  if (runs.settled < runs.all) return 'resume'
  return canExtend ? 'extend' : undefined
}
