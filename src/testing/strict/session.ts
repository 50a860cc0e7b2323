import { onTestFinished } from 'vitest'
import { addInput } from '../../agent/inbox'
import { editEvent } from '../../debugger/edits'
import { controls, debugSlice, setBreakpoints } from '../../debugger/state'
import { configure, parseAgent } from '../../formats/agent-file'
import { replay } from '../../rerun/replay'
import { newLog, openAgent, replayOptions } from '../../runtime/open-agent'
import { testEnvironment } from '../environment'
import { strictServer } from '.'

export const IMAGE = { mediaType: 'image/png', data: 'AAAA' }
const TOOL = {
  kind: 'mock',
  name: 't',
  parallel: true,
  result: 'Fine',
  cases: [
    { once: true, images: [IMAGE] },
    { once: true, isError: true },
  ],
}

export async function provider(name, options) {
  const server = await strictServer(name, options)
  onTestFinished(server.close)
  return server
}

/** A session with the tool `t`, for a model on a strict server. */
export function session(model, file, environment = testEnvironment()) {
  const agent = openAgent(
    newLog(parseAgent({ system: 'Help.', tools: [TOOL], model, ...file }), 0),
    { environment },
  )
  const items = (role) =>
    agent.state.surface.items.filter(({ message }) => !role || message.role === role)

  async function input(...drafts) {
    agent.input(...drafts)
    await agent.settled()
  }

  return {
    agent,
    items,
    input,
    async finish() {
      while (debugSlice.of(agent.state).pausedAt) await input(controls.continue)
    },
    say: (text) => input(addInput('followup', text)),
    data: (wanted) =>
      agent.log.events.filter(({ type }) => type === wanted).map(({ data }) => data),
    go: (images) => input(addInput('followup', 'Go', undefined, images)),
    edit: (edit) => input(editEvent(agent.state, edit)),
    breakAt: (...names) =>
      input(setBreakpoints(names.map((value) => ({ kind: 'stop', value, enabled: true })))),
    switchTo: (next) => input(configure({ model: parseAgent({ model: next }).model })),
    ends: () =>
      agent.log.events
        .filter(({ type }) => type === 'turn/end')
        .map(({ data }) => data.reason.message ?? data.reason.kind),
    replay: () => replay(agent.log, replayOptions(environment)),
  }
}
