import { calculate, call, numberAfter, read, type Script, type Work } from '../script'

const INVOICE = { id: 'invoice', description: 'Read the invoice', depends_on: [] }
const CONVERT = { id: 'convert', description: 'Convert it to euros', depends_on: ['invoice'] }
const TAX = { id: 'tax', description: 'Add 20% tax', depends_on: ['invoice'] }

function* readInvoice(): Work<{ amount: number; inDollars: boolean }> {
  const text = yield* read('invoice.txt')
  return { amount: numberAfter('amount', text), inDollars: /USD/i.test(text) }
}

function* inEuros(): Work<number> {
  const { amount, inDollars } = yield* readInvoice()
  if (!inDollars) return amount
  return yield* calculate(`${amount} * ${numberAfter('USD', yield* read('rates.csv'))}`)
}

function* withTax(): Work<number> {
  return yield* calculate(`${yield* inEuros()} * 1.2`)
}

export const replan: Script = {
  matches: /invoice.*tax/is,

  plan: {
    reason: 'The amount has to be read before it can be taxed.',
    nodes: [
      {
        ...INVOICE,
        summary: ['Read', 'the invoice'],
        *work() {
          const { amount, inDollars } = yield* readInvoice()
          if (!inDollars) return `The invoice is for €${amount}.`

          const dag = [INVOICE, CONVERT, { ...TAX, depends_on: ['convert'] }]
          yield* call('update_step', { action: 'replan', dag }, 'The plan has no conversion.')
          return `The invoice is for $${amount}, so I have added a conversion.`
        },
      },
      {
        ...CONVERT,
        later: true,
        summary: ['Converted', 'dollars to euros'],
        *work() {
          return `That is €${yield* inEuros()}.`
        },
      },
      {
        ...TAX,
        summary: ['Added', 'the tax'],
        *work() {
          return `With tax it is €${yield* withTax()}.`
        },
      },
    ],
  },

  *answer() {
    return `The invoice comes to **€${yield* withTax()}**, tax included.`
  },
}
