import { proxy } from 'comlink'
import { create } from 'zustand'
import type { State } from '../../../agent/state'
import { type AgentFile, agentIn, starterAgent } from '../../../formats/agent-file'
import { memoize } from '../../../lib/memoize'
import type { SessionRecord } from '../../../worker/api'
import { attempt, notify } from './notices'
import { writeRoute } from './route'
import { usePreferences, useScreen } from './screen'
import { showSession, useSession } from './session'
import { worker } from './worker'

export const useSessionList = create<{ records: readonly SessionRecord[] }>(() => ({ records: [] }))

export function watchSessionList(): void {
  attempt(worker.watchList(proxy((records) => useSessionList.setState({ records }))))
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
  await showSession(id)
  if (useSession.getState().id !== id) return

  useScreen.setState({ experiment: undefined })
  writeRoute({ session: id }, how)
}

/** Starts a session. A blank session on screen is removed, so that blank sessions do not pile up. */
export async function startSession(agent: AgentFile, how?: 'replace'): Promise<void> {
  const { id, view, saving } = useSession.getState()
  const isTouched =
    view.trace.log.length !== 1 || currentRecord()?.name || usePreferences.getState().drafts[id]
  const isBlank = !isTouched && saving.kind !== 'elsewhere'

  await openSession(await worker.create(agent), isBlank ? 'replace' : how)
  if (isBlank) await worker.remove(id)
}

/** An agent that names no model stays on the connection that the user is working with. */
function onCurrentModel(agent: AgentFile): AgentFile {
  const { id, view } = useSession.getState()
  if (!id || agent.model.api !== 'demo') return agent

  const { model } = agentOf(view.trace.head)
  return model.api === 'demo' ? agent : { ...agent, model }
}

export function startAgent(agent: AgentFile, how?: 'replace'): Promise<void> {
  return startSession(onCurrentModel(agent), how)
}

export function newSession(how?: 'replace'): Promise<void> {
  return startAgent(starterAgent, how)
}

export async function deleteSession(record: SessionRecord): Promise<void> {
  await worker.remove(record.id)

  if (useSession.getState().id === record.id) {
    const latest = await worker.latest()
    await (latest ? openSession(latest, 'replace') : newSession('replace'))
  }

  const undo = async (): Promise<void> => {
    await worker.restore(record.id)
    await openSession(record.id)
  }
  notify({ text: `Deleted “${nameOf(record)}”.`, undo })
}
