import { type Dispatch, type SetStateAction, useMemo, useState } from 'react'
import { firstOpen, foldersAbove, type JsonRow, KEY_SUFFIX } from '../../../lib/json-rows'
import type { Found } from './find-bar'

interface Folding {
  /** The ids of the rows that are open. */
  readonly open: string[]
  readonly setOpen: (ids: string[]) => void
  readonly chosen: string | null
  readonly choose: Dispatch<SetStateAction<string | null>>
}

/** A search opens the way to its current match, and closes it again as it moves on. */
export function useFolding(root: JsonRow, { current }: Found): Folding {
  const matched = current?.place.replace(KEY_SUFFIX, '') ?? null
  const [byUser, setByUser] = useState<string[]>()
  const [chosen, choose] = useState(matched)
  // Once the user folds a row, the way is theirs, and the search no longer holds it open.
  const [way, setWay] = useState({ to: matched, isHeld: true })

  if (way.to !== matched) {
    // A search that is cleared leaves its last match in view.
    if (matched === null && way.to && way.isHeld)
      setByUser(withWay(byUser ?? firstOpen(root), way.to))
    setWay({ to: matched, isHeld: true })
    choose(matched ?? chosen)
  }

  const open = useMemo(() => {
    const ids = byUser ?? firstOpen(root)
    return way.to && way.isHeld ? withWay(ids, way.to) : [...ids]
  }, [root, byUser, way])

  const setOpen = (ids: string[]): void => {
    setByUser(ids)
    setWay({ to: matched, isHeld: false })
  }
  return { open, setOpen, chosen, choose }
}

function withWay(open: readonly string[], id: string): string[] {
  return [...new Set([...open, ...foldersAbove(id)])]
}
