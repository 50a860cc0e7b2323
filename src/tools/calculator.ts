import * as z from 'zod'
import { defineTool, success } from '../agent/tool'

const MAX_LENGTH = 2000
const TOKEN = /(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|[a-z]\w*|\*\*|\S/g

type Operator = readonly [binding: number, apply: (a: number, b: number) => number]

const SIGN_BINDING = 3
const POWER: Operator = [4, (a, b) => a ** b]

const OPERATORS = new Map<string, Operator>([
  ['+', [1, (a, b) => a + b]],
  ['-', [1, (a, b) => a - b]],
  ['*', [2, (a, b) => a * b]],
  ['/', [2, (a, b) => a / b]],
  ['%', [2, (a, b) => a % b]],
  ['^', POWER],
  ['**', POWER],
])

const { abs, ceil, floor, round, sqrt, exp, log: ln, log10, sin, cos, tan, min, max } = Math

const FUNCTIONS = new Map<string, (...values: number[]) => number>(
  Object.entries({ abs, ceil, floor, round, sqrt, exp, ln, log10, sin, cos, tan, min, max }),
)

const CONSTANTS = new Map([
  ['pi', Math.PI],
  ['e', Math.E],
])

export const calculator = defineTool({
  name: 'calculate',
  description: `Evaluate arithmetic with + - * / % ^, brackets and ${[...FUNCTIONS.keys()].join(', ')}.`,
  input: z.object({ expression: z.string().max(MAX_LENGTH).describe('Such as (3 + 4) * 2') }),
  parallel: true,

  run({ expression }) {
    const value = evaluate(expression)
    if (!Number.isFinite(value)) throw new Error(`${expression} has no finite value.`)

    // Fifteen digits hide binary rounding, so that 0.1 + 0.2 is 0.3.
    return success(String(Number.isSafeInteger(value) ? value : Number(value.toPrecision(15))))
  },
})

/** Precedence climbing. A power binds tighter than a sign, and groups from the right. */
function evaluate(expression: string): number {
  const tokens = Array.from(expression.toLowerCase().match(TOKEN) ?? [])

  const unexpected = (token: string | undefined): Error =>
    new Error(token ? `Unexpected "${token}" in the expression.` : 'The expression ends too early.')

  function expect(wanted: string | undefined): void {
    const token = tokens.shift()
    if (token !== wanted) throw unexpected(token)
  }

  function operation(binding: number): number {
    let value = operand()

    for (;;) {
      const operator = OPERATORS.get(tokens[0] ?? '')
      if (!operator || operator[0] <= binding) return value

      tokens.shift()
      value = operator[1](value, operation(operator === POWER ? SIGN_BINDING : operator[0]))
    }
  }

  function operand(): number {
    const token = tokens.shift() ?? ''
    if (token === '-') return -operation(SIGN_BINDING)
    if (token === '+') return operation(SIGN_BINDING)
    if (/^\.?\d/.test(token)) return Number(token)

    const constant = CONSTANTS.get(token)
    if (constant !== undefined) return constant

    const apply = FUNCTIONS.get(token)
    if (apply) expect('(')
    else if (token !== '(') throw unexpected(token)

    const values = [operation(0)]
    while ((apply === min || apply === max) && tokens[0] === ',' && tokens.shift()) {
      values.push(operation(0))
    }
    expect(')')
    return (apply ?? Number)(...values)
  }

  const value = operation(0)
  expect(undefined)
  return value
}
