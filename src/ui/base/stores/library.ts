import { proxy } from 'comlink'
import { create } from 'zustand'
import { type AgentFile, readAgentFile, writeAgentFile } from '../../../formats/agent-file'
import { checkFileSize } from '../../../formats/file-error'
import { joinHistories } from '../../../formats/prompt-history'
import { messageOf } from '../../../lib/errors'
import { freeName } from '../../../lib/named-list'
import type { SavedAgent } from '../../../worker/api'
import { attempt, notify } from './notices'
import { worker } from './worker'

export const useLibrary = create<{ agents: readonly SavedAgent[] }>(() => ({ agents: [] }))

export function watchLibrary(): void {
  attempt(worker.library.watch(proxy((agents) => useLibrary.setState({ agents }))))
}

export function savedAs(name: string): SavedAgent | undefined {
  return useLibrary.getState().agents.find((saved) => saved.name === name)
}

function put(agent: AgentFile, name: string): Promise<void> {
  return worker.library.put({ name, savedAt: Date.now(), file: writeAgentFile({ ...agent, name }) })
}

/** An agent of the same name is replaced, and its prompts join the history. */
export async function saveAgent(agent: AgentFile, name: string): Promise<void> {
  const old = savedAs(name)
  const history = old ? joinHistories(readAgentFile(old.file), agent, Date.now()) : agent.history

  await put({ ...agent, history }, name)
  notify({ text: `Saved “${name}”.`, undo: old && (() => worker.library.put(old)) })
}

/** Adds an agent beside any of the same name. */
export function addAgent(agent: AgentFile, wanted: string): Promise<void> {
  return put(agent, freeName(wanted, useLibrary.getState().agents, ' '))
}

export async function importAgent(file: File): Promise<void> {
  try {
    checkFileSize(file.size)
    const agent = readAgentFile(await file.text())
    await addAgent(agent, agent.name ?? file.name.replace(/\.json$/i, ''))
  } catch (error) {
    throw new Error(`Could not import ${file.name}. ${messageOf(error)}`)
  }
}

export async function deleteAgent(saved: SavedAgent): Promise<void> {
  await worker.library.remove(saved.name)
  notify({ text: `Deleted “${saved.name}”.`, undo: () => worker.library.put(saved) })
}
