import { joinBytes } from '../lib/bytes'
import { decode, decodeCut } from './decode'
import { checkFileSize } from './file-error'

const BLOCK_BYTES = 1 << 20
const LINE_FEED = 10

/** A file that is read a range at a time, so that it need not fit in memory. */
export interface ByteSource {
  readonly size: number
  read(start: number, end: number): Promise<Uint8Array>
}

export interface Range {
  readonly start: number
  readonly end: number
}

export interface FileLine extends Range {
  readonly text: string
  /** Counted from 1, from the start of the range that is being read. */
  readonly number: number
}

export function blobSource(blob: Blob): ByteSource {
  return {
    size: blob.size,
    read: async (start, end) => new Uint8Array(await blob.slice(start, end).arrayBuffer()),
  }
}

/** Tells `onProgress` the share of the source that has been read, whenever that grows. */
export function withProgress(source: ByteSource, onProgress?: (share: number) => void): ByteSource {
  let furthest = 0

  return {
    size: source.size,
    read(start, end) {
      if (start > furthest) onProgress?.(start / source.size)
      furthest = Math.max(furthest, start)
      return source.read(start, end)
    },
  }
}

/** The first bytes as text, to tell what kind of file it is. They may be those of an archive. */
export async function headOf(source: ByteSource, length: number): Promise<string> {
  return new TextDecoder().decode(await source.read(0, Math.min(length, source.size)))
}

export async function* blocksIn(
  source: ByteSource,
  { start, end }: Range = { start: 0, end: source.size },
): AsyncGenerator<Uint8Array> {
  for (let offset = start; offset < end; offset += BLOCK_BYTES) {
    yield source.read(offset, Math.min(end, offset + BLOCK_BYTES))
  }
}

/** The lines that are not blank. They come a block's worth at a time, since a wait for each would be slow. */
export async function* linesIn(
  source: ByteSource,
  { start, end }: Range = { start: 0, end: source.size },
): AsyncGenerator<FileLine[]> {
  let line = { number: 1, start }
  /** The line's bytes in earlier blocks. */
  let begun: Uint8Array[] = []
  let offset = start

  for await (const block of blocksIn(source, { start, end })) {
    const lines: FileLine[] = []
    let from = 0

    for (let feed = block.indexOf(LINE_FEED); feed >= 0; feed = block.indexOf(LINE_FEED, from)) {
      const rest = block.subarray(from, feed)
      const text = decode(begun.length > 0 ? joinBytes([...begun, rest]) : rest)
      if (/\S/.test(text))
        lines.push({ text, number: line.number, start: line.start, end: offset + feed })

      from = feed + 1
      begun = []
      line = { number: line.number + 1, start: offset + from }
    }
    offset += block.length
    checkFileSize(offset - line.start, `Line ${line.number}`)
    begun.push(block.subarray(from))
    if (lines.length > 0) yield lines
  }

  const text = decodeCut(joinBytes(begun))
  if (/\S/.test(text)) yield [{ ...line, text, end }]
}

export async function* eachLineIn(source: ByteSource): AsyncGenerator<FileLine> {
  for await (const lines of linesIn(source)) yield* lines
}
