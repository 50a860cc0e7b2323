import { stringifyJson } from '../lib/json'
import type { ToolOutput } from '../log/events'
import { type Block, IMAGE_TYPES, MAX_IMAGE_BYTES, MAX_IMAGES } from '../log/message'

/** About 50,000 tokens. */
export const DEFAULT_MAX_CHARS = 200_000

export function asText(value: unknown): string {
  return typeof value === 'string' ? value : stringifyJson(value)
}

export function textBlock(text: string): Block {
  return { type: 'text', text }
}

/** Stands for data that a model cannot read. */
function notShown(mediaType: string, bytes: number): Block {
  return textBlock(
    `[${bytes} bytes of ${mediaType || 'binary data'}, which cannot be shown to the model]`,
  )
}

/** An image if providers take it, and otherwise a line that says what it was. */
export function fromBase64(mediaType: string, data: string): Block {
  const bytes = Math.floor((data.replace(/=+$/, '').length * 3) / 4)
  const isImage = IMAGE_TYPES.includes(mediaType) && bytes <= MAX_IMAGE_BYTES

  return isImage ? { type: 'image', mediaType, data } : notShown(mediaType, bytes)
}

/** Cuts an output down before it is logged, and says in it what was left out. */
export function bounded(output: ToolOutput, maxChars: number): ToolOutput {
  let [chars, images] = [0, 0]

  const content = output.content.flatMap((block): Block[] => {
    if (block.type !== 'text') return ++images <= MAX_IMAGES ? [block] : []

    const room = maxChars - chars
    chars += block.text.length
    if (room <= 0) return []
    return [chars > maxChars ? textBlock(block.text.slice(0, room).toWellFormed()) : block]
  })

  if (chars > maxChars)
    content.push(textBlock(`\n[Cut off: the result is over the limit of ${maxChars} characters.]`))
  if (images > MAX_IMAGES)
    content.push(textBlock(`\n[Only the first ${MAX_IMAGES} of ${images} images are kept.]`))
  return { ...output, content }
}
