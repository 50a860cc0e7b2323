import { wrap } from 'comlink'
import type { WorkerApi } from '../../worker/api'
import { notify } from './notices'
import { firstThread } from './thread'

const thread = firstThread

thread.onerror = ({ message = 'it could not be loaded' }) => {
  notify({ tone: 'error', text: `The agent's worker failed: ${message}. Reload the page.` })
}

/** The page's only way to the agents and to storage. */
export const worker = wrap<WorkerApi>(thread)
