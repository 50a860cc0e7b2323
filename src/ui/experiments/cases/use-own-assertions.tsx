import { type ReactNode, useEffect, useId, useRef } from 'react'
import type { Assertion } from '../../../formats/assertion'
import { AssertionList } from '../assertions/assertion-list'
import { isTyped } from '../assertions/rows'
import { changeTypedRows, useTypedRows } from '../assertions/typed-rows'

/** The forms for a case's assertions in its dialog, and a function that throws while one is half filled in. */
export function useOwnAssertions(
  assertions: readonly Assertion[],
  onChange: (assertions: Assertion[]) => void,
): [list: ReactNode, assertComplete: () => void] {
  const owner = useId()
  const rows = useTypedRows(owner)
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

  const assertComplete = (): void => {
    const place = rows.findIndex((row) => !row.saved && isTyped(row))
    if (place >= 0) throw new Error(`Assertion ${place + 1} is not complete. Finish or remove it.`)
  }

  return [
    <AssertionList key={owner} {...{ owner, assertions, onChange, changeLater }} />,
    assertComplete,
  ]
}
