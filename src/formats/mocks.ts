import * as z from 'zod'
import { parseArguments } from '../lib/json'
import { textContent } from '../log/message'
import { caseSchema } from '../tools/fields'
import { fits, withCase } from '../tools/mock'

/** As one of a tool's `cases`, with the tool's name. */
const mockSchema = z.strictObject({
  tool: z.string('Name the tool').min(1, 'Name the tool'),
  ...caseSchema.omit({ once: true, delayMs: true }).shape,
})

export const mocksSchema = z.array(mockSchema, 'Expected a list of { tool, result }')

export type Mock = z.infer<typeof mockSchema>

/** A call, with its arguments as the model wrote them. */
export interface NamedCall {
  readonly name: string
  readonly arguments: string
}

/** The first mock that fits a call. */
export function mockFor(mocks: readonly Mock[], call: NamedCall): Mock | undefined {
  const input = parseArguments(call.arguments)
  return mocks.find((mock) => mock.tool === call.name && fits(mock, input))
}

export interface TypedResult {
  readonly text: string
  readonly isError?: boolean
  /** It answers the tool whatever its arguments are, unless another mock fits. */
  readonly isForAnyCall?: boolean
}

/** `mocks` with a result for a call, in place of any that was given for just those arguments. */
export function withMock(
  mocks: readonly Mock[] = [],
  { name: tool, arguments: given }: NamedCall,
  { text, isError = false, isForAnyCall }: TypedResult,
): Mock[] {
  if (isForAnyCall) {
    const others = mocks.filter((mock) => mock.tool !== tool || mock.when || mock.exact)
    return [...others, { tool, result: text, ...(isError && { isError }) }]
  }

  const own = mocks.filter((mock) => mock.tool === tool)
  const cases = withCase(own, parseArguments(given), { content: textContent(text), isError })
  return [...mocks.filter((mock) => mock.tool !== tool), ...cases.map((one) => ({ tool, ...one }))]
}
