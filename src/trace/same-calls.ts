import { signatureOf } from '../agent/tool'
import { memoize } from '../lib/memoize'
import { countBefore } from '../log/log'
import type { CallSpan } from './span'
import type { Trace } from './trace'

const indexOf = memoize((_: Trace) => ({
  read: 0,
  bySignature: new Map<string, CallSpan[]>(),
  byCall: new Map<CallSpan, CallSpan[]>(),
}))

/** Of the calls before `at` for which the model gave this tool and these arguments: which it is, and how many there are. */
export function placeAmongSame(
  trace: Trace,
  call: CallSpan,
  at: number,
): [nth: number, of: number] {
  const index = indexOf(trace)

  for (const span of trace.spans.slice(index.read)) {
    if (span.kind !== 'call') continue
    const signature = signatureOf(span.start.data)
    const same = index.bySignature.get(signature) ?? []

    same.push(span)
    index.bySignature.set(signature, same)
    index.byCall.set(span, same)
  }
  index.read = trace.spans.length

  const same = index.byCall.get(call) ?? []
  return [countBefore(same, call.seq) + 1, countBefore(same, at)]
}
