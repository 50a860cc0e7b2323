import type { Plugin } from '../../agent/plugin'
import type { State } from '../../agent/state'
import type { ToolOutput } from '../../log/events'
import type { Environment } from '../../sandbox/environment'
import { type HookEntry, hookEntriesOf } from './state'
import { UserHook } from './user-hook'

/** Code that does not say the word exports no such listener, and need not be loaded to find that out. */
export function mayRedact({ code, enabled }: HookEntry): boolean {
  return enabled !== false && code.includes('redact')
}

/** Goes inside all other hooks, so that none of them sees, prints or remembers what it takes out. */
export function redactingPlugin(hook: UserHook): Plugin {
  return {
    name: hook.name,
    hooks: {
      'tools/execute': async ({ tool }, next, { signal }) =>
        // A plugin's own tools are part of the loop, and a replay runs them again unwrapped.
        tool?.control ? next() : redacted(await next(), hook, signal),
    },
  }
}

/** A result that the user gives is logged as it comes in, so it is redacted before that. */
export async function redactGiven<Given extends ToolOutput>(
  given: Given,
  state: State,
  environment: Environment,
): Promise<Given> {
  let output = given

  // The innermost hook is first, as for a tool's own output.
  for (const entry of hookEntriesOf(state).filter(mayRedact).reverse())
    output = await redacted(output, new UserHook(entry, environment))
  return output
}

/** All the texts go to the sandbox in one call. An output that none of them changes is given back itself. */
async function redacted<Output extends ToolOutput>(
  output: Output,
  hook: UserHook,
  signal?: AbortSignal,
): Promise<Output> {
  if (!(await hook.has('redact'))) return output

  const texts: string[] = []
  mapOutputTexts(output, (text) => {
    texts.push(text)
    return text
  })

  const replaced = await hook.redact(texts, signal)
  if (replaced.every((text, place) => text === texts[place])) return output

  let place = 0
  return mapOutputTexts(output, () => replaced[place++] ?? '')
}

function mapOutputTexts<Output extends ToolOutput>(
  output: Output,
  replace: (text: string) => string,
): Output {
  const { content, writes, console } = output

  return {
    ...output,
    content: content.map((block) =>
      block.type === 'text' ? { ...block, text: replace(block.text) } : block,
    ),
    ...(writes && {
      writes: writes.map(({ path, text }) => ({ path: replace(path), text: replace(text) })),
    }),
    ...(console && { console: console.map((line) => replace(line)) }),
  }
}
