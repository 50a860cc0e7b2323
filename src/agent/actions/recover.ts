import type { Action } from '../plugin'
import { openRequest } from '../state'
import { halt } from './claim'

/** Asks `agent/request-error` what becomes of a failed request. */
export const recover: Action<'recover'> = {
  name: 'recover',

  async perform({ state, hooks }) {
    const request = openRequest(state)
    const error = request?.failures.at(-1)
    if (!request || !error) throw new Error('No request has failed.')

    const { purpose } = request
    const verdict = await hooks.waterfall('agent/request-error', { error, purpose }, () => ({
      kind: 'fail',
    }))

    if (verdict.kind === 'retry') {
      const data = { attempt: request.failures.length + 1, delayMs: verdict.delayMs ?? 0 }
      return [{ type: 'request/retry', data }]
    }
    return purpose !== 'main'
      ? [{ type: 'request/reply', data: { purpose, error } }]
      : [halt({ kind: 'error', message: error.message })]
  },
}
