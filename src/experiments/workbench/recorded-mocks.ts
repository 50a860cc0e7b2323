import { signatureOf } from '../../agent/tool'
import type { Mock } from '../../formats/mocks'
import { parseArguments } from '../../lib/json'
import type { ToolOutput } from '../../log/events'
import { withCase } from '../../tools/mock'
import { argumentsUsed } from '../../trace/calls'
import { lastOf, type Span } from '../../trace/span'

/** What the tool gave, or the user in its place. */
function outputOf(span: Span): ToolOutput | undefined {
  const decision = lastOf(span, 'tool/decision', Infinity)?.data.decision
  return decision?.kind === 'answer' ? decision : lastOf(span, 'tool/output', Infinity)?.data
}

/** A call that was made several times gets the first result from `at` on, or else its last. */
export function recordedMocks(
  spans: readonly Span[],
  at: number,
  tools: readonly string[],
): Mock[] {
  const found = new Map<string, { readonly seq: number; readonly mocks: Mock[] }>()

  for (const span of spans) {
    const output = outputOf(span)
    if (span.kind !== 'call' || !output || !tools.includes(span.start.data.name)) continue

    const call = { name: span.start.data.name, arguments: argumentsUsed(span, Infinity) }
    const signature = signatureOf(call)
    if ((found.get(signature)?.seq ?? -1) >= at) continue

    const saved = withCase([], parseArguments(call.arguments), output)
    found.set(signature, {
      seq: span.seq,
      mocks: saved.map((one) => ({ tool: call.name, ...one })),
    })
  }
  return [...found.values()].flatMap(({ mocks }) => mocks)
}
