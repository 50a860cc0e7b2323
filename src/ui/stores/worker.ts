import { wrap } from 'comlink'
import type { WorkerApi } from '../../worker/api'
import { notify } from './notices'

const thread = new Worker(new URL('../../worker/main.ts', import.meta.url), { type: 'module' })

thread.onerror = ({ message = 'it could not be loaded' }) => {
  notify({ tone: 'error', text: `The agent's worker failed: ${message}. Reload the page.` })
}

/** The page's only way to the agents and to storage. */
export const worker = wrap<WorkerApi>(thread)
