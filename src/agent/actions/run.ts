import { unlessAborted } from '../../lib/abort'
import { messageOf } from '../../lib/errors'
import { parseArguments } from '../../lib/json'
import type { Draft, ToolOutput } from '../../log/events'
import { HookRunner } from '../hook-runner'
import type { ToolUse } from '../hooks'
import { type Action, type ActionContext, toolsOf } from '../plugin'
import { batchOf, type Call } from '../state'
import { DEFAULT_TIMEOUT_MS, failure, resultIn, type Tool, type ToolContext } from '../tool'

export const NOT_STARTED = 'Interrupted: this call was not started.'

/** Runs a batch side by side, and logs what comes of it in the model's order. */
export const run: Action<'run'> = {
  name: 'run',

  async perform(context) {
    const { state, plugins, host, signal, progress } = context
    const tools = toolsOf(state, plugins)
    const batch = batchOf(state)
    const allowed = batch.filter(({ decision }) => decision?.kind === 'allow')

    // A batch that was put off has logged its start already.
    const starting = allowed.filter(({ phase }) => phase !== 'started')
    progress(...starting.map(({ id }): Draft => ({ type: 'tool/start', data: { callId: id } })))
    if (allowed.some(({ name }) => tools.get(name)?.external)) await host.commit()
    signal.throwIfAborted()

    const drafts = batch.map((call) => settle(call, tools.get(call.name), context))
    return (await Promise.all(drafts)).flat()
  },
}

/** The result of a call that a cancel, a crash or an error cut short. */
export function cutShort({ id, phase }: Call): Draft {
  const text = phase === 'started' ? 'Interrupted while running: outcome unknown.' : NOT_STARTED
  return result(id, failure(text))
}

async function settle(
  call: Call,
  tool: Tool | undefined,
  { state, plugins, signal: cancelled }: ActionContext,
): Promise<Draft[]> {
  const { id: callId, name, decision } = call
  if (decision?.kind === 'deny') return [result(callId, failure(decision.reason))]
  if (decision?.kind === 'simulate') throw new Error(`Nothing can simulate the result of ${name}.`)
  if (decision?.kind === 'answer' && !call.manual) return [result(callId, decision)]

  // Each call has its own signal and runner, so its events stay together whichever finishes first.
  const signal = AbortSignal.any([cancelled])
  const hooks = new HookRunner(plugins, state, signal)
  const note = (draft: Draft): void => void hooks.notes.push(draft)
  const use = {
    callId,
    name,
    arguments:
      decision?.kind === 'answer' ? call.arguments : (decision?.arguments ?? call.arguments),
    tool,
  }

  const produce = async (): Promise<ToolOutput> => {
    const output = await hooks
      .waterfall('tools/execute', use, (passed) => execute(passed, { state, signal, note }))
      .catch((error: unknown) => {
        signal.throwIfAborted()
        return failure(messageOf(error))
      })

    note({ type: 'tool/output', data: { callId, ...output } })
    return output
  }

  try {
    const output = decision?.kind === 'answer' ? resultIn(decision) : await produce()
    const shown = await hooks.waterfall('tools/post-execute', { ...use, output }, (passed) => ({
      content: passed.output.content,
      isError: passed.output.isError,
    }))
    return [...hooks.notes, result(callId, { ...shown, simulated: output.simulated })]
  } catch (error) {
    const outcome = signal.aborted ? cutShort(call) : result(callId, failure(messageOf(error)))
    return [...hooks.notes, outcome]
  }
}

/** Runs one call within its time limit. Only a cancel throws. */
export async function execute(use: ToolUse, context: ToolContext): Promise<ToolOutput> {
  const { tool, name } = use
  if (!tool) return failure(`The tool "${name}" was removed before it could run.`)

  const timeoutMs = tool.timeoutMs ?? DEFAULT_TIMEOUT_MS
  const limit = new AbortController()
  const tooLate = `${name} timed out after ${timeoutMs} ms${tool.external ? ': outcome unknown' : ''}.`
  const timer = setTimeout(() => limit.abort(new Error(tooLate)), timeoutMs)
  const signal = AbortSignal.any([context.signal, limit.signal])

  try {
    const running = tool.run(parseArguments(use.arguments), { ...context, signal })
    return await unlessAborted(running, signal)
  } catch (error) {
    context.signal.throwIfAborted()
    return { ...failure(messageOf(error)), ...(tool.external && { outage: true }) }
  } finally {
    clearTimeout(timer)
  }
}

function result(callId: string, output: ToolOutput): Draft {
  return { type: 'tool/result', data: { callId, ...resultIn(output) } }
}
