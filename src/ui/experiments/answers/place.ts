import type { VirtualItem } from '@tanstack/react-virtual'
import { create } from 'zustand'
import type { Filter } from '../../../experiments/workbench/answers'
import type { AnswerRows } from '../../../worker/api'

/** Where the user is in the grid. */
interface Place {
  readonly filter: Filter
  /** The repeats that the user has paged to, by `cellName`. */
  readonly picks: Readonly<Record<string, number>>
  /** The repeat that Sample again has added. The cells show it until the next version runs. */
  readonly sampled?: number
  /** The grid as it was when it last left the screen. */
  readonly left?: {
    readonly scrollTop: number
    readonly scrollLeft: number
    readonly heights: VirtualItem[]
    readonly answers: AnswerRows | undefined
  }
}

export const usePlace = create<Place>(() => ({ filter: 'all', picks: {} }))

export function pickRepeat(cell: string, repeat: number): void {
  usePlace.setState(({ picks }) => ({ picks: { ...picks, [cell]: repeat } }))
}
