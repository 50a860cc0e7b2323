import { call, type Script } from '../script'

export const stuck: Script = {
  matches: /order.*4711/is,
  givingUp: 'I could not find order 4711: every search came back empty.',

  *answer() {
    for (;;) {
      const found = yield* call('search_orders', { query: '4711' }, 'Perhaps it is there now.')
      if (!/no orders/i.test(found)) return `I found it: ${found}`
    }
  },
}
