import { proxy, wrap } from 'comlink'
import { create } from 'zustand'
import { messageOf } from '../../../lib/errors'
import type { CatalogService, CatalogUpdate } from '../../../worker/catalog/catalog-service'
import { afterPress } from '../../base/presses'
import { useConnections } from '../../base/stores/connections'
import { useScreen } from '../../base/stores/screen'

interface CatalogStore extends CatalogUpdate {
  /** False while all this is what an earlier visit left, which shows at once but may be out of date. */
  readonly isLive: boolean
}

export const useCatalog = create<CatalogStore>(() => ({
  summaries: new Map(),
  owned: new Set(),
  query: '',
  cutAt: undefined,
  hits: new Map(),
  unread: 0,
  unsearched: 0,
  isLive: false,
}))

async function receive(update: CatalogUpdate): Promise<void> {
  await afterPress()
  useCatalog.setState(({ summaries }) => ({
    ...update,
    summaries: update.summaries.size > 0 ? new Map([...summaries, ...update.summaries]) : summaries,
    isLive: true,
  }))
}

function wantedQuery(): string {
  const { page } = useScreen.getState()
  return page && 'sessions' in page ? page.sessions.trim() : ''
}

/** Keeps `useCatalog` up with the sessions and with what the screen searches for. Gives a way to stop. */
export function openCatalog(): () => void {
  const thread = new Worker(new URL('../../../worker/catalog/main.ts', import.meta.url), {
    type: 'module',
  })
  const service = wrap<CatalogService>(thread)
  const fail = (error: unknown): void => useCatalog.setState({ failure: messageOf(error) })
  let query: string | undefined

  const sendPrices = (): void => void service.setPrices(useConnections.getState())
  const sendQuery = (): void => {
    if (query === wantedQuery()) return
    query = wantedQuery()
    void service.search(query)
  }

  thread.onerror = () => fail('Their reader could not start.')
  sendPrices()
  sendQuery()
  service.watch(proxy(receive)).catch(fail)

  const subscriptions = [useConnections.subscribe(sendPrices), useScreen.subscribe(sendQuery)]
  return () => {
    for (const unsubscribe of subscriptions) unsubscribe()
    thread.terminate()
    // An update that is waiting for a press to end goes first.
    void afterPress().then(() => useCatalog.setState({ isLive: false, failure: undefined }))
  }
}
