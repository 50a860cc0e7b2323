import { canonicalJson, parseArguments } from '../../../lib/json'
import { callsOf, type ToolCall, textContent } from '../../../log/message'
import type { CallResult, Item } from '../transcript'
import type { Span, ToolRun } from './span'

/** The calls that models have made and no tool run has been found for yet. */
export class OpenCalls {
  readonly #byKey = new Map<string, ToolCall[]>()
  readonly #taken = new Set<ToolCall>()

  /** The calls of a later reply hide those like them, since some servers use an id again. */
  add(calls: readonly ToolCall[]): void {
    const keyed = calls.toReversed().flatMap((call) => {
      const keys = keysOf(call.id, call.name, call.arguments)
      return keys.map((key) => ({ key, call }))
    })

    for (const { key } of keyed) this.#byKey.set(key, [])
    for (const { key, call } of keyed) this.#byKey.get(key)?.push(call)
  }

  /** By its id, or else by its name and arguments, or else by its name. */
  take({ callId, name, arguments: given }: ToolRun): ToolCall | undefined {
    for (const key of keysOf(callId, name, given)) {
      const calls = this.#byKey.get(key) ?? []

      for (let call = calls.pop(); call; call = calls.pop()) {
        if (this.#taken.has(call)) continue
        this.#taken.add(call)
        return call
      }
    }
    return undefined
  }
}

function keysOf(id: string | undefined, name: string, given: unknown): string[] {
  const json = canonicalJson(typeof given === 'string' ? parseArguments(given) : given)
  return [...(id ? [`id ${id}`] : []), `call ${name} ${json}`, `name ${name}`]
}

/** Gives each result the times and the error of its tool run, and each call with no result that of its run. */
export function withToolRuns(
  items: readonly Item[],
  runs: ReadonlyMap<ToolCall, Span<ToolRun>>,
): Item[] {
  const byId = new Map<string, ToolCall>()
  const answered = new Set<ToolCall>()
  let latest: readonly ToolCall[] = []

  const timed = items.map((item): Item => {
    if (item.kind === 'reply') {
      latest = callsOf(item.content)
      for (const call of latest) byId.set(call.id, call)
    }
    if (item.kind !== 'result') return item

    const call = item.callId
      ? byId.get(item.callId)
      : latest.find((one) => !answered.has(one) && one.name === (item.name ?? one.name))
    const run = call && runs.get(call)

    if (call) answered.add(call)
    return run ? { ...item, ...outcomeOf(run), isError: item.isError || isFailed(run) } : item
  })

  return timed.flatMap((item) => {
    const calls = item.kind === 'reply' ? callsOf(item.content) : []
    const unanswered = calls.filter((call) => !answered.has(call))
    return [item, ...unanswered.flatMap((call) => resultOf(call, runs.get(call)))]
  })
}

function resultOf({ id, name }: ToolCall, run: Span<ToolRun> | undefined): CallResult[] {
  const content = run?.work.result ?? (run?.error && textContent(run.error))
  if (!run || !content) return []

  return [{ kind: 'result', callId: id, name, content, ...outcomeOf(run), isError: isFailed(run) }]
}

function outcomeOf({
  began,
  time,
  work,
}: Span<ToolRun>): Pick<CallResult, 'began' | 'time' | 'simulated'> {
  return { began, time, ...(work.simulated && { simulated: true }) }
}

function isFailed({ error }: Span): boolean {
  return error !== undefined
}
