import { nameOfChanges } from '../../../trace/fork-name'
import type { Trace } from '../../../trace/trace'
import type { SessionRecord } from '../../../worker/api'
import { useSessionList } from './sessions'
import { worker } from './worker'

/** Names a fork after what has been changed in it. Forks of one session that are changed alike are numbered. */
export async function nameFork(record: SessionRecord, trace: Trace): Promise<void> {
  const { id, parent, plainName } = record
  const wanted = (parent && nameOfChanges(trace, parent.length)) ?? plainName
  if (wanted === undefined) return

  const { records } = useSessionList.getState()
  const siblings = records.filter((other) => other.parent?.id === parent?.id && other.id !== id)
  const taken = new Set(siblings.map(({ name }) => name))

  let name = wanted
  for (let nth = 2; taken.has(name); nth++) name = `${wanted} (${nth})`
  if (name !== record.name) await worker.nameFork(id, name)
}
