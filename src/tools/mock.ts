import * as z from 'zod'
import { sleep } from '../lib/abort'
import { canonicalJson, stringifyJson } from '../lib/json'
import type { PastCall, ToolOutput } from '../log/events'
import { type Content, imagesOf, textOf } from '../log/message'
import { jsonObjectSchema } from '../log/request'
import { type Case, definitionFields, mockedFields, optionFields } from './fields'
import { defineKind } from './kind'
import { asText } from './output'

const mockSchema = z.strictObject({
  kind: z.literal('mock'),
  ...definitionFields,
  ...mockedFields,
  ...optionFields,
})

export const mock = defineKind(mockSchema, {
  run: (entry, _, { signal }) => runMock(entry, signal),
})

export async function runMock(mocked: Case, signal: AbortSignal): Promise<ToolOutput> {
  if (mocked.delayMs) await sleep(mocked.delayMs, signal)
  return mockedOutput(mocked)
}

export function mockedOutput({
  result,
  images = [],
  isError = false,
  simulated,
}: Case): ToolOutput {
  const content: Content = images.map((image) => ({ type: 'image', ...image }))
  return {
    content: [{ type: 'text', text: asText(result) }, ...content],
    isError,
    ...(simulated && { simulated }),
  }
}

/** A mocked result as an example of what its tool gives. */
export function asPastCall(name: string, mocked: Case): PastCall {
  return { name, arguments: stringifyJson(mocked.when ?? {}), output: mockedOutput(mocked) }
}

export function fits({ when = {}, exact }: Case, input: unknown): boolean {
  const given = new Map(Object.entries(input ?? {}))
  const wanted = Object.entries(when)

  if (exact && given.size !== wanted.length) return false
  return wanted.every(([name, value]) => canonicalJson(given.get(name)) === canonicalJson(value))
}

/** `cases` with a new first case, which gives this result to these arguments. */
export function withCase(
  cases: readonly Case[],
  input: unknown,
  { content, isError, simulated }: ToolOutput,
): Case[] {
  const when = jsonObjectSchema.catch({}).parse(input)
  const images = imagesOf(content).map(({ mediaType, data }) => ({ mediaType, data }))
  const saved = {
    when,
    exact: true,
    result: textOf(content),
    ...(images.length > 0 && { images }),
    ...(isError && { isError }),
    ...(simulated && { simulated }),
  }

  return [saved, ...cases.filter((other) => !(other.exact && fits(other, input)))]
}
