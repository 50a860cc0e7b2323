import type { StepContext } from '.'
import { type ContextPart, PART_NAMES } from './context'
import { mostBy } from './findings/finding'

/** More columns than this would be thinner than a pixel. */
const MAX_COLUMNS = 500
/** Up to this many columns stand apart from each other. */
const MAX_SPACED = 100
/** A short run is not stretched across the chart. */
const MIN_SLOTS = 12
const ROUND_MULTIPLES = [1, 2, 3, 4, 5, 6, 8, 10]

/** Stacked columns in a box that is 1 wide and 1 high, for the page and for the HTML report. */
export interface ContextChart {
  /** The tokens at its top edge: a round number. */
  readonly top: number
  /** How many steps its width has room for. */
  readonly slots: number
  /** An SVG path for each part that any step has. */
  readonly layers: readonly { readonly part: ContextPart; readonly path: string }[]
}

/** Where several steps share a column, it shows the largest. */
export function chartOf(context: readonly StepContext[]): ContextChart {
  const each = Math.ceil(context.length / MAX_COLUMNS)
  const columns = Array.from({ length: Math.ceil(context.length / each) }, (_, place) =>
    mostBy(context.slice(place * each, (place + 1) * each), ({ tokens }) => tokens),
  )
  const top = roundUp(Math.max(1, ...columns.map(({ tokens }) => tokens)))
  const slots = Math.max(MIN_SLOTS, context.length)
  const width = (columns.length > MAX_SPACED ? each : 0.85) / slots

  const pathOf = (part: ContextPart): string => {
    const below = PART_NAMES.slice(0, PART_NAMES.indexOf(part))

    return columns
      .map(({ parts }, place) => {
        const base = below.reduce((sum, other) => sum + parts[other], 0)
        return rectangle((place * each) / slots, 1 - base / top, width, parts[part] / top)
      })
      .join('')
  }

  const shown = PART_NAMES.filter((part) => columns.some(({ parts }) => parts[part] > 0))
  return { top, slots, layers: shown.map((part) => ({ part, path: pathOf(part) })) }
}

function rectangle(left: number, bottom: number, width: number, height: number): string {
  const [x, y, across, up] = [left, bottom, width, height].map((value) => value.toFixed(4))
  return `M${x} ${y}h${across}v-${up}h-${across}z`
}

function roundUp(amount: number): number {
  const unit = 10 ** Math.floor(Math.log10(amount))
  return unit * (ROUND_MULTIPLES.find((multiple) => multiple * unit >= amount) ?? 10)
}
