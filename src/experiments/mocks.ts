import { type Mock, mockFor } from '../formats/mocks'
import type { Result } from '../formats/result'
import { digest } from '../lib/digest'
import { canonicalJson } from '../lib/json'

/** The experiment's mocks. They are in no key, so a result lists the digests of those that it used. */
export interface SharedMocks {
  readonly list: readonly Mock[]
  readonly digests: ReadonlySet<string>
}

export function sharedMocks(list: readonly Mock[] = []): SharedMocks {
  return { list, digests: new Set(list.map(digestOfMock)) }
}

export function digestOfMock(mock: Mock): string {
  return digest(canonicalJson(mock) ?? '')
}

/** Whether a run used a mock that has since been changed or removed. It must then run again. */
export function isOutdated({ usedMocks = [] }: Result, { digests }: SharedMocks): boolean {
  return usedMocks.some((used) => !digests.has(used))
}

/** Whether a run stands at a call that still has no result. */
export function isParked(result: Result, mocks: SharedMocks): boolean {
  const { waitsFor } = result
  return waitsFor !== undefined && !isOutdated(result, mocks) && !mockFor(mocks.list, waitsFor)
}
