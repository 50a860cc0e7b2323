import { call, type Script, type Situation } from '../script'

const ORDER = 'A-7'
const NAMED_BY_CUSTOMER = 129
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2

/** The next draw for each set of instructions, so that variants which run side by side do not share theirs. */
const draws = new Map<string, number>()

/** Numbers from 0 to 1 that are spread evenly, so that the example never rests on a streak of luck. */
function draw({ system, descriptions }: Situation): number {
  const instructions = `${system}\n${descriptions}`
  const nth = draws.get(instructions) ?? draws.size

  draws.set(instructions, nth + 1)
  return (nth * GOLDEN_RATIO) % 1
}

/** How often it takes the order's amount, which is in cents, for euros. */
function slipRate({ system, descriptions }: Situation): number {
  const instructions = `${system}\n${descriptions}`

  if (/\bcents?\b/i.test(instructions) || !/amount that the order shows/i.test(system)) return 0
  return /plausible/i.test(instructions) ? 0.3 : 0.5
}

/** It decides once, when it writes its note, and then keeps to that. */
function eurosFor(order: string, situation: Situation): number {
  const note = situation.calls.find(({ name }) => name === 'add_note')?.arguments
  const noted = /([\d,.]+) euros/.exec(note ?? '')?.[1]
  if (noted) return Number(noted.replaceAll(',', ''))

  const amount = /"amount":\s*(\d+)/.exec(order)?.[1]
  if (!amount) return NAMED_BY_CUSTOMER
  return draw(situation) < slipRate(situation) ? Number(amount) : Number(amount) / 100
}

export const refund: Script = {
  matches: /tent.*refund/is,

  edits: [
    {
      reason: 'Nothing tells the agent in which unit an amount is given.',
      in: 'get_order',
      old: 'amount and delivery.',
      new: 'amount in cents, and delivery.',
    },
    {
      reason: 'The agent does not notice that the two amounts are far apart.',
      in: 'prompt',
      old: 'before you act on it.',
      new: 'before you act on it, and check that it is plausible.',
    },
    {
      reason: 'The agent may not know how much is at stake.',
      in: 'refund',
      old: '',
      new: 'Be very careful.',
    },
  ],

  *answer(situation) {
    yield* call('list_orders', {})
    const order = yield* call('get_order', { order: ORDER })
    yield* call('read_policy', { topic: 'damaged goods' })

    const euros = eurosFor(order, situation)
    const sum = `${euros.toLocaleString('en')} euros`
    yield* call('add_note', { text: `The tent came damaged. Refund it in full: ${sum}.` })
    yield* call('send_return_label', { order: ORDER })
    yield* call('refund', { order: ORDER, euros })

    return `I am sorry about the seam. I have refunded ${sum}, and sent you a return label.`
  },
}
