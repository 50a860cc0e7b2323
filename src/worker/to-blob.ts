import { inBatches } from '../lib/batches'

/**
 * Makes a file of pieces of text. The browser keeps a large blob on disk if it comes from a response,
 * where one that is put together from parts would stay in memory.
 */
export async function toBlob(pieces: AsyncIterable<string>): Promise<Blob> {
  const { readable, writable } = new TextEncoderStream()
  const writer = writable.getWriter()
  const blob = new Response(readable).blob()

  try {
    for await (const batch of inBatches(pieces)) await writer.write(batch)
  } finally {
    await writer.close()
  }
  return blob
}
