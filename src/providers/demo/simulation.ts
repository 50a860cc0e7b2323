import * as z from 'zod'
import type { ModelRequest } from '../../agent/provider'
import { tryJson } from '../../lib/json'
import { textOf } from '../../log/message'

const questionSchema = z.object({
  recorded: z.array(z.object({ result: z.string(), isError: z.boolean().optional() })),
})

/** The demo model can make nothing up, so it repeats the most alike result that is no error. */
export function simulatedResult({ messages }: ModelRequest): string {
  const question = questionSchema.safeParse(tryJson(textOf(messages[0]?.content ?? []))).data
  const nearest = question?.recorded.find(({ isError }) => !isError)

  return `<result>${nearest?.result ?? 'OK'}</result>`
}
