import { proxy } from 'comlink'
import { create } from 'zustand'
import type { State } from '../../../agent/state'
import { lacksConnection } from '../../../debugger/imported'
import { settingsToCarry } from '../../../debugger/state'
import { type AgentFile, agentIn, starterAgent } from '../../../formats/agent-file'
import { keptAgent } from '../../../formats/kept-agent'
import { memoize } from '../../../lib/memoize'
import type { Draft } from '../../../log/events'
import { withSettingsOf } from '../../../providers/model'
import type { SessionRecord } from '../../../worker/api'
import { afterPress } from '../presses'
import { attempt } from './notices'
import { writeRoute } from './route'
import { usePreferences, useScreen } from './screen'
import { selectEvent, showSession, useSession, whenCurrent } from './session'
import { mayDiscard } from './unsaved'
import { worker } from './worker'

export const useSessionList = create<{ records: readonly SessionRecord[] }>(() => ({ records: [] }))

export function watchSessionList(): void {
  const receive = async (records: readonly SessionRecord[]): Promise<void> => {
    await afterPress()
    useSessionList.setState({ records })
  }
  attempt(worker.watchList(proxy(receive)))
}

export function nameOf(record: SessionRecord | undefined): string {
  return record?.name || 'Untitled'
}

export function currentRecord(): SessionRecord | undefined {
  const { id, opened } = useSession.getState()
  return [...useSessionList.getState().records, opened].find((record) => record?.id === id)
}

export function useCurrentRecord(): SessionRecord | undefined {
  useSession(({ id, opened }) => opened?.id === id && id)
  return useSessionList(currentRecord)
}

const parseConfig = memoize(agentIn)

export function agentOf({ config }: State): AgentFile {
  return parseConfig(config)
}

export async function openSession(id: string, how: 'push' | 'replace' = 'push'): Promise<void> {
  if (!mayDiscard()) return

  await showSession(id)
  if (useSession.getState().id !== id) return

  useScreen.setState({ page: undefined })
  writeRoute({ session: id }, how)
}

/** Selects an event of any session, which is opened if another is on screen. */
export async function showEvent(id: string, seq: number): Promise<void> {
  const isShown = useSession.getState().id === id && !useScreen.getState().page

  if (!isShown) await openSession(id)
  if (useSession.getState().id === id) selectEvent(seq)
}

/** Starts a session, and gives it `inputs`. A blank session on screen is removed, so that blank sessions do not pile up. */
export function startSession(agent: AgentFile, how?: 'replace', ...inputs: Draft[]): Promise<void> {
  return whenCurrent(() => start(agent, how, inputs))
}

/** Opens a run of an agent that is finished already, from the text of its log. */
export function startRecorded(agent: AgentFile, log: string, how?: 'replace'): Promise<void> {
  return whenCurrent(() => start(agent, how, [], log))
}

async function start(
  agent: AgentFile,
  how?: 'replace',
  inputs: Draft[] = [],
  log?: string,
): Promise<void> {
  if (!mayDiscard()) return

  const { id, view } = useSession.getState()
  const { head } = view.trace
  const isReplaced = isBlank(agent.name)
  // Breakpoints and a pause that were set before any turn are meant for the first run, wherever it starts.
  const opening = [...(head.turns === 0 ? settingsToCarry(head) : []), ...inputs]

  const started = await (log ? worker.createFrom(log) : worker.create(agent))
  await openSession(started, isReplaced ? 'replace' : how)
  if (opening.length > 0) await worker.input(started, opening)
  if (isReplaced) await worker.remove(id)
}

/** Opens a session that the user came for. A blank one that stood in for it is removed. */
export async function openInstead(wanted: string): Promise<void> {
  const { id } = useSession.getState()
  const isReplaced = isBlank()

  await openSession(wanted, 'replace')
  if (isReplaced) await worker.remove(id)
}

/** Nothing has been done in the session on screen, and it has no name but `allowedName`. */
export function isBlank(allowedName?: string): boolean {
  const name = currentRecord()?.name
  const { id, view, saving } = useSession.getState()
  const isTouched =
    view.trace.log.events.some(({ seq, type }) => seq > 0 && !type.startsWith('debug/')) ||
    (name && name !== allowedName) ||
    usePreferences.getState().drafts[id]

  return id !== '' && !isTouched && saving.kind !== 'elsewhere'
}

/** An agent that names no model stays on the connection that the user is working with. */
function onCurrentModel(agent: AgentFile): AgentFile {
  const { id, view } = useSession.getState()
  if (!id || agent.model.api !== 'demo' || lacksConnection(view.trace.head)) return agent

  const { model } = agentOf(view.trace.head)
  return model.api === 'demo' ? agent : { ...agent, model: withSettingsOf(agent.model, model) }
}

export function startAgent(agent: AgentFile, how?: 'replace'): Promise<void> {
  return startSession(onCurrentModel(agent), how)
}

/** By session, in the order in which this tab last left them: the agents that they pass on. */
const agentsUsed = new Map<string, AgentFile>()

useSession.subscribe(({ id }, before) => {
  const agent = before.id && before.id !== id && keptAgent(before.view.trace)
  if (!agent) return

  agentsUsed.delete(before.id)
  agentsUsed.set(before.id, agent)
})

/** That of a session which has not been deleted since. */
function lastAgentUsed(): AgentFile | undefined {
  const listed = new Set(useSessionList.getState().records.map(({ id }) => id))
  return [...agentsUsed].findLast(([id]) => listed.has(id))?.[1]
}

/** Starts a session with the agent that the user was using, before any example or import that they only looked at. */
export function newSession(how?: 'replace'): Promise<void> {
  return whenCurrent(() => {
    const { id, view } = useSession.getState()
    const agent = (id && keptAgent(view.trace)) || lastAgentUsed() || starterAgent

    return start(onCurrentModel(agent), how)
  })
}

export function newBlankSession(how?: 'replace'): Promise<void> {
  return startAgent(starterAgent, how)
}
