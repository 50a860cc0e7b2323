import { type ReactNode, useEffect, useId, useRef } from 'react'
import type { Assertion } from '../../../formats/assertion'
import { AssertionList } from '../../base/assertions/assertion-list'
import { assertComplete } from '../../base/assertions/rows'
import { changeTypedRows, useTypedRows } from '../../base/assertions/typed-rows'
import { useKnownTools } from '../use-known-tools'

/** The forms for a case's assertions in its dialog, and a function that throws while one is half filled in. */
export function useOwnAssertions(
  assertions: readonly Assertion[],
  onChange: (assertions: Assertion[]) => void,
): [list: ReactNode, assertComplete: () => void] {
  const owner = useId()
  const rows = useTypedRows(owner)
  const tools = useKnownTools()
  const latest = useRef<readonly Assertion[]>(undefined)

  useEffect(() => {
    latest.current = assertions
    return () => {
      latest.current = undefined
    }
  }, [assertions])
  useEffect(() => () => changeTypedRows(owner, () => []), [owner])

  const changeLater = async (change: (now: readonly Assertion[]) => Assertion[]): Promise<void> => {
    if (!latest.current) throw new Error('Nothing was undone, since that case has been closed.')
    onChange(change(latest.current))
  }

  return [
    <AssertionList key={owner} {...{ owner, assertions, tools, onChange, changeLater }} />,
    () => assertComplete(rows),
  ]
}
