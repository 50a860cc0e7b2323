import { proxy } from 'comlink'
import pLimit from 'p-limit'
import { create } from 'zustand'
import { subAgentsIn } from '../../../formats/sub-agents'
import { memoize } from '../../../lib/memoize'
import { throttle } from '../../../lib/throttle'
import type { SubAgent } from '../../../trace/sub-agent'
import { Trace } from '../../../trace/trace'
import type { SessionRecord, Update } from '../../../worker/api'
import { afterPress } from '../presses'
import { attempt } from './notices'
import { useSession } from './session'
import { nameOf, useSessionList } from './sessions'
import { worker } from './worker'

/** A run may have hundreds of sub-agents, and the panels are not drawn anew for each. */
const DRAW_GAP_MS = 100
const NONE: readonly SubAgent[] = []

interface Followed {
  readonly trace: Trace
  isRead: boolean
  stop?: () => void
}

const followed = new Map<string, Followed>()
const oneAtATime = pLimit(1)
const recordsByParent = memoize((records: readonly SessionRecord[]) => subAgentsIn(records))
const publishSoon = throttle(publish, DRAW_GAP_MS)
const useTree = create(() => ({ of: '', subAgents: NONE }))

/** The sub-agents of the session on screen, as far as they have been read. A new list stands for each change. */
export function useSubAgents(): readonly SubAgent[] {
  const id = useSession((store) => store.id)
  return useTree(({ of, subAgents }) => (of === id ? subAgents : NONE))
}

/** Keeps the logs of the shown session's sub-agents in the page, at any depth. */
export function watchSubAgents(): void {
  useSessionList.subscribe(followCurrent)
  useSession.subscribe(({ id }, before) => id !== before.id && followCurrent())
}

function recordsUnder(id: string): readonly SessionRecord[] {
  return recordsByParent(useSessionList.getState().records).get(id) ?? []
}

function followCurrent(): void {
  const { id: shown } = useSession.getState()
  const wanted = new Set([shown])
  for (const id of wanted) for (const record of recordsUnder(id)) wanted.add(record.id)
  wanted.delete(shown)

  for (const [id, { stop }] of followed) {
    if (wanted.has(id)) continue
    stop?.()
    followed.delete(id)
  }
  for (const id of wanted) if (!followed.has(id)) attempt(follow(id))
  publishSoon()
}

function follow(id: string): Promise<void> {
  const own: Followed = { trace: new Trace(), isRead: false }
  const isWanted = (): boolean => followed.get(id) === own
  followed.set(id, own)

  const receive = async ({ entries, isPartial }: Update): Promise<void> => {
    await afterPress()
    for (const entry of entries) own.trace.log.add(entry)
    own.trace.update()

    own.isRead ||= !isPartial
    publishSoon()
  }

  return oneAtATime(async () => {
    if (isWanted()) own.stop = await worker.follow(id, proxy(receive))
    if (!isWanted()) own.stop?.()
  })
}

async function publish(): Promise<void> {
  await afterPress()

  const { id } = useSession.getState()
  const subAgents = treeUnder(id, new Set([id]))
  useTree.setState({ of: id, subAgents: subAgents.length > 0 ? subAgents : NONE })
}

/** `seen` ends a circle, which a file that was changed by hand can hold. */
function treeUnder(parent: string, seen: Set<string>): SubAgent[] {
  return recordsUnder(parent).flatMap((record) => {
    const { id } = record
    const { trace, isRead } = followed.get(id) ?? {}
    if (!trace || !isRead || seen.has(id)) return []

    seen.add(id)
    const subAgents = treeUnder(id, seen)
    return { id, name: nameOf(record), callId: record.parent?.callId, trace, subAgents }
  })
}
