import { type Mock, mockFor, type NamedCall } from '../formats/mocks'
import type { Result } from '../formats/result'
import { digest } from '../lib/digest'
import { canonicalJson } from '../lib/json'
import { head } from '../lib/shorten'
import type { ToolEntry } from '../tools/entries'

/** The experiment's mocks. They are in no key, so a result lists the digests of those that it used. */
export interface SharedMocks {
  readonly list: readonly Mock[]
  readonly digests: ReadonlySet<string>
  /** A model makes up the result of a call that no mock fits. That is in no key either. */
  readonly simulates: boolean
}

export function sharedMocks(list: readonly Mock[] = [], simulates = false): SharedMocks {
  return { list, digests: new Set(list.map(digestOfMock)), simulates }
}

export function digestOfMock(mock: Mock): string {
  return digest(canonicalJson(mock) ?? '')
}

/** Whether a run got a result from a mock or the simulator that it would not get now. It must then run again. */
export function isOutdated(
  { usedMocks = [], unmocked }: Result,
  { list, digests, simulates }: SharedMocks,
): boolean {
  if (unmocked && (!simulates || unmocked.some((call) => mockFor(list, call)))) return true
  return usedMocks.some((used) => !digests.has(used))
}

/** Whether a run stands at a call that still has no result. */
export function isParked(result: Result, mocks: SharedMocks): boolean {
  const { waitsFor } = result
  if (!waitsFor || mocks.simulates) return false
  return !isOutdated(result, mocks) && !mockFor(mocks.list, waitsFor)
}

export function describeWait(
  { name, arguments: given }: NamedCall,
  awaitsApproval = false,
): string {
  const call = `The call ${name} ${head(given, 300)}`
  if (awaitsApproval)
    return `${call} is not in the recording, and may change things outside. Allow it, or give it a result under "mocks".`

  return `${call} has no result. Give it one under "mocks", or set a "fallback".`
}

/** A case's mocks go before each tool's own `cases`. They are then in the run's log, and hold in a fork of it. */
export function withCaseMocks(tools: readonly ToolEntry[], mocks: readonly Mock[]): ToolEntry[] {
  return tools.map((entry) => {
    const own = mocks.flatMap(({ tool, ...mocked }) => (tool === entry.name ? mocked : []))
    return own.length > 0 ? { ...entry, cases: [...own, ...(entry.cases ?? [])] } : entry
  })
}
