import { inBatches } from '../lib/batches'

/** Makes a file of pieces of text. The browser takes each batch over, so the worker holds only one. */
export async function toBlob(pieces: AsyncIterable<string>): Promise<Blob> {
  const parts: Blob[] = []

  for await (const batch of inBatches(pieces)) parts.push(new Blob([batch]))
  return new Blob(parts)
}
