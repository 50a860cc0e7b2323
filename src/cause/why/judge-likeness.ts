import { judge } from '../../experiments/grading/judge'
import type { Shared } from '../../experiments/running/unattended'
import type { Reply, Result } from '../../formats/result'
import { messageOf } from '../../lib/errors'
import { head } from '../../lib/shorten'
import type { Model } from '../../log/request'

type Checks = NonNullable<Result['checks']>

const REPLY_CHARS = 4000
const RUBRIC =
  'The output does in substance what the reply below does: it takes the same action or makes the same claim. Wording does not matter.'

function textOfReply({ text, calls }: Reply): string {
  const lines = calls.map((call) => `Calls ${call.name} ${call.arguments}`)
  return [text, ...lines]
    .filter(Boolean)
    .map((line) => head(line, REPLY_CHARS))
    .join('\n')
}

/** Asks a model whether a reply is like each of some others, up to the first that it is like. */
export async function judgeLikeness(
  reply: Reply,
  others: readonly Reply[],
  model: Model,
  shared: Shared,
): Promise<Checks> {
  const checks: Checks = []

  for (const other of others) {
    const rubric = `${RUBRIC}\n\n${textOfReply(other)}`

    try {
      const material = { rubric, request: '', output: textOfReply(reply) }
      const { pass, score, reason } = await judge(material, model, shared)

      checks.push({ holds: pass ?? score >= 0.5, reason })
    } catch (error) {
      shared.stopping.signal.throwIfAborted()
      return [...checks, { holds: false, isError: true, reason: messageOf(error) }]
    }
    if (checks.at(-1)?.holds) break
  }
  return checks
}
