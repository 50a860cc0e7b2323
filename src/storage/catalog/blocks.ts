import { foldCase } from '../../lib/fold-case'
import { filterOf, gramsOf } from '../../lib/gram-filter'
import { contentAt, type Span } from '../../trace/span'
import { textsOfSpan } from '../../trace/span-texts'
import type { Trace } from '../../trace/trace'
import { MAX_QUERY_CHARS } from './find'
import type { Passage } from './rows'

/** Small enough that a filter rules out most blocks, and that Chromium keeps a block out of a file of its own. */
const BLOCK_CHARS = 24_000

/** A session's text, as the passages of each block. */
export function blocksOf(trace: Trace): Passage[][] {
  const blocks: Passage[][] = []
  let room = 0

  for (const passage of [...passagesOf(trace), ...promptsOf(trace)].flatMap(inPieces)) {
    if (passage.text.length > room) {
      blocks.push([])
      room = BLOCK_CHARS
    }
    blocks.at(-1)?.push(passage)
    room -= passage.text.length
  }
  return blocks
}

export function filterOfBlock(passages: readonly Passage[]): Uint8Array {
  const grams = new Set<number>()

  for (const { text } of passages) gramsOf(foldCase(text), grams)
  return filterOf(grams)
}

/** Edits and notes come last. In their spans' places they would shift every later block, which a fork could then not share. */
function passagesOf({ spans }: Trace): Passage[] {
  const first: Passage[] = []
  const later: Passage[] = []

  for (const span of spans) {
    const now = passagesAt(span, Infinity)
    const { original, deleted } = contentAt(span, Infinity) ?? {}
    const unedited = span.end && (original || deleted) ? passagesAt(span, span.end.seq + 1) : now
    const isIn = (list: Passage[], one: Passage): boolean =>
      list.some(({ part, text }) => part === one.part && text === one.text)

    for (const passage of unedited)
      if (passage.part !== 'note') first.push({ ...passage, isReplaced: !isIn(now, passage) })
    later.push(...now.filter((passage) => passage.part === 'note' || !isIn(unedited, passage)))
  }
  return [...first, ...later]
}

/** Each system prompt, at the first step that sent it. They come last, so that a match in what was said shows first. */
function promptsOf(trace: Trace): Passage[] {
  const prompts = new Map<string, Passage>()

  for (const { type, seq, data } of trace.log.events) {
    if (type !== 'request/header' || prompts.has(data.system)) continue

    const step = trace.lastBefore(seq, 'step')
    if (step)
      prompts.set(data.system, {
        part: 'system',
        text: data.system,
        ...placeOf(step.request ?? step),
      })
  }
  return [...prompts.values()]
}

function placeOf({ key, step }: Span): Omit<Passage, 'part' | 'text'> {
  return { span: key, step, isReplaced: false }
}

function passagesAt(span: Span, at: number): Passage[] {
  return textsOfSpan(span, at).map((text) => ({ ...text, ...placeOf(span) }))
}

/** The pieces overlap, so that no match falls between two of them. */
function inPieces(passage: Passage): Passage[] {
  const stride = BLOCK_CHARS - MAX_QUERY_CHARS
  const length = Math.max(1, Math.ceil((passage.text.length - MAX_QUERY_CHARS) / stride))

  return Array.from({ length }, (_, nth) => ({
    ...passage,
    text: passage.text.slice(nth * stride, nth * stride + BLOCK_CHARS),
  }))
}
