import { isSimulated } from '../../../trace/calls'
import type { Span } from '../../../trace/span'
import { titleOf } from '../../../trace/title'

/** Labels are set in a monospaced font, so their widths are known without measuring. */
const LETTER_PX = 6.3
const PADDING_PX = 11
/** A longer label is cut by the styles. */
const LONGEST = 32
/** Fewer letters of a name than this say nothing. */
const SHORTEST_CUT = 7

export const CROSS_PX = 12

export function labelOf(span: Span): string {
  if (span.kind === 'step') return String(span.step)
  if (span.kind === 'mark') return ''
  if (span.kind === 'request') return span.purpose === 'main' ? '' : span.purpose

  // The tools of an MCP server all begin with its name.
  const name = titleOf(span).replace(/^mcp__.+?__(?=.)/, '')
  return isSimulated(span, Infinity) ? `≈ ${name}` : name
}

/** The width of a bar that holds a label. East Asian letters take two places. */
export function widthOf(label: string): number {
  const wide = label.match(/[\u1100-\uffff]/g)?.length ?? 0
  return Math.ceil(Math.min(LONGEST, label.length + wide) * LETTER_PX) + PADDING_PX
}

/** Whether a bar of this width shows enough of a label to be read. */
export function isReadable(label: string, width: number): boolean {
  return widthOf(label.slice(0, SHORTEST_CUT)) <= width
}
