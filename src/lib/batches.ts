const BATCH_CHARS = 1_000_000

/** Joins many small pieces of text into few large ones, which are far quicker to write. */
export async function* inBatches(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let batch = ''

  for await (const piece of pieces) {
    batch += piece
    if (batch.length < BATCH_CHARS) continue

    yield batch
    batch = ''
  }
  if (batch) yield batch
}
