import { proxy } from 'comlink'
import { create } from 'zustand'
import { type AgentFile, readAgentFile, writeAgentFile } from '../../../formats/agent-file'
import { textOfFile } from '../../../formats/decode'
import { checkFileSize } from '../../../formats/file-error'
import { joinHistories } from '../../../formats/prompt-history'
import { messageOf } from '../../../lib/errors'
import { freeName } from '../../../lib/named-list'
import type { SavedAgent } from '../../../worker/api'
import { admit } from './admit'
import { attempt, notify } from './notices'
import { worker } from './worker'

export const useLibrary = create<{ agents: readonly SavedAgent[] }>(() => ({ agents: [] }))

export function watchLibrary(): void {
  attempt(worker.library.watch(proxy((agents) => useLibrary.setState({ agents }))))
}

export function savedAs(name: string): SavedAgent | undefined {
  return useLibrary.getState().agents.find((saved) => saved.name === name)
}

async function put(agent: AgentFile, name: string): Promise<SavedAgent> {
  const saved = { name, savedAt: Date.now(), file: writeAgentFile(admit({ ...agent, name })) }

  await worker.library.put(saved)
  return saved
}

function putOver(old: SavedAgent, agent: AgentFile): Promise<SavedAgent> {
  const history = joinHistories(readAgentFile(old.file), agent, Date.now())
  return put({ ...agent, history }, old.name)
}

/** An agent of the same name is replaced, and its prompts join the history. */
export async function saveAgent(agent: AgentFile, name: string): Promise<void> {
  const old = savedAs(name)
  const saved = await (old ? putOver(old, agent) : put(agent, name))

  notify({ text: `Saved “${name}”.`, undo: old && (() => undoSave(old, saved)) })
}

async function undoSave(old: SavedAgent, saved: SavedAgent): Promise<void> {
  const latest = savedAs(old.name)
  if (!latest) throw new Error(`Nothing was undone, since “${old.name}” has been deleted.`)
  if (latest.file === saved.file) return worker.library.put(old)

  const { undoing } = await import('../../../formats/agent-changes')
  const settingsOf = ({ file }: SavedAgent): AgentFile => ({ ...readAgentFile(file), history: [] })
  const change = { before: settingsOf(old), after: settingsOf(saved) }

  await putOver(latest, { ...settingsOf(latest), ...undoing(change, settingsOf(latest)) })
}

/** Adds an agent beside any of the same name. */
export async function addAgent(agent: AgentFile, wanted: string): Promise<void> {
  await put(agent, freeName(wanted, useLibrary.getState().agents, ' '))
}

export async function importAgent(file: File): Promise<void> {
  try {
    checkFileSize(file.size)
    const agent = readAgentFile(await textOfFile(file))
    await addAgent(agent, agent.name ?? file.name.replace(/\.json$/i, ''))
  } catch (error) {
    throw new Error(`Could not import ${file.name}. ${messageOf(error)}`)
  }
}

export async function deleteAgent(saved: SavedAgent): Promise<void> {
  await worker.library.remove(saved.name)

  const undo = (): Promise<void> =>
    savedAs(saved.name)
      ? addAgent(readAgentFile(saved.file), saved.name)
      : worker.library.put(saved)
  notify({ text: `Deleted “${saved.name}”.`, undo })
}
