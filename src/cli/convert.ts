import { once } from 'node:events'
import { stripVTControlCharacters } from 'node:util'
import { setFlagsFromString } from 'node:v8'
import { exportSessions } from '../formats/export'
import { Masks } from '../formats/export/mask'
import type { ExportFormat } from '../formats/export/names'
import { NO_LINE } from '../formats/export/openai'
import { inBatches } from '../lib/batches'
import { knownKeys } from './environment'
import { print, showProgress } from './printing'
import { readSessions } from './read-sessions'

export async function convert(
  path: string,
  { to, mask = [] }: { to: ExportFormat; mask?: string[] },
): Promise<void> {
  const { stdout } = process
  const masks = new Masks(mask, knownKeys().list)
  let isEmpty = true

  for await (const text of inBatches(exportSessions(readSessions(path), to, masks))) {
    // V8 would let finished sessions pile up to several times the one in hand before it collected them.
    // Until the first is read there are none, and collecting more often would only take time.
    setFlagsFromString('--heap-growing-percent=50')

    isEmpty &&= text === ''
    showProgress('')
    if (!stdout.write(stdout.isTTY ? stripVTControlCharacters(text) : text))
      await once(stdout, 'drain')
  }
  if (isEmpty && to === 'openai') print(process.stderr, NO_LINE)
  for (const line of masks.report().lines) print(process.stderr, line)
}
