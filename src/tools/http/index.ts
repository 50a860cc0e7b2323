import { stringifyJson } from '../../lib/json'
import { routeOf } from '../../log/request'
import { defineKind } from '../kind'
import { httpSchema } from './entry'

export const http = defineKind(httpSchema, {
  external: true,
  defaults: ({ method }) => ({ ask: method !== 'GET' }),

  permissionText({ method, url, headers, body }) {
    const sent = body === undefined ? '' : `\n\n${stringifyJson(body)}`
    return `${method} ${routeOf({ baseUrl: url, headers })}${sent}`
  },

  async run(entry, input, { signal, environment }) {
    const { runHttp } = await import('./send')
    return runHttp(entry, input, { signal, access: environment })
  },
})
