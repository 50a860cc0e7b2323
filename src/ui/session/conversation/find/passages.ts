import type { TextRange } from '../../../../lib/find-text'
import { head } from '../../../../lib/shorten'
import { describeEvent } from '../../../../trace/describe'
import type { SessionAt } from '../../../../trace/session-at'
import { descriptionAt, type Span } from '../../../../trace/span'
import { type SpanText, textsOfSpan } from '../../../../trace/span-texts'
import type { SubAgent } from '../../../../trace/sub-agent'
import { outlineOf } from '../outline'

const BEFORE_CHARS = 40
const AFTER_CHARS = 200

/** A text that can be found, and the row that it belongs to. */
export interface Passage {
  readonly span: Span
  /** The sub-agents that the row is inside, from the outermost on. */
  readonly within: readonly SubAgent[]
  readonly part: SpanText['part'] | 'event' | 'node'
  readonly text: string
}

/** Every text of the conversation in its order, with those in folds and sub-agents. */
export function passagesOf(root: SessionAt): Passage[] {
  const path: SubAgent[] = []

  return outlineOf(root, { has: () => true }).flatMap((line) => {
    if (line.kind === 'sub-agent') path[line.depth] = line.subAgent
    if (!('span' in line)) return []

    const { span, session, depth } = line
    const within = path.slice(0, depth)
    return textsOfRow(span, session.at).map((text) => ({ span, within, ...text }))
  })
}

function textsOfRow(span: Span, at: number): Pick<Passage, 'part' | 'text'>[] {
  const texts = textsOfSpan(span, at)

  if (span.kind === 'mark') return [{ part: 'event', text: describeEvent(span.start) }, ...texts]
  return span.kind === 'node' ? [{ part: 'node', text: descriptionAt(span, at) }, ...texts] : texts
}

/** Such as `Scout · Step 4 · read · result`. */
export function placeOf({ span, within, part }: Passage): string {
  const tool = span.kind === 'call' && span.start.data.name
  return [within.at(-1)?.name, span.step && `Step ${span.step}`, tool, part]
    .filter(Boolean)
    .join(' · ')
}

/** A match with the words on each side of it. */
export function around(text: string, { start, end }: TextRange): [string, string, string] {
  const from = Math.max(0, start - BEFORE_CHARS)
  const before = `${from > 0 ? '…' : ''}${text.slice(from, start)}`
  const after = head(text.slice(end, end + AFTER_CHARS + 1), AFTER_CHARS)

  return [before.toWellFormed(), text.slice(start, end), after]
}
