import { once } from 'node:events'
import { exportSessions } from '../formats/export'
import type { ExportFormat } from '../formats/export/names'
import { importSessions } from '../formats/import'
import { readBytes } from './files'
import { print, showProgress } from './report'

export async function convert(
  path: string,
  { to, mask = [] }: { to: ExportFormat; mask?: string[] },
): Promise<void> {
  const onProgress = (share: number): void => showProgress(`Reading: ${Math.round(100 * share)}%`)

  const { sessions, warning } = readBytes(path, (bytes) => importSessions(bytes, onProgress))
  showProgress('')
  if (warning) print(process.stderr, warning)

  const pieces = exportSessions(sessions, to, mask.filter(Boolean))
  for (let from = 0; from < pieces.length; from += 1000) {
    const text = pieces.slice(from, from + 1000).join('')
    if (process.stdout.isTTY) print(process.stdout, text.replace(/\n$/, ''))
    else if (!process.stdout.write(text)) await once(process.stdout, 'drain')
  }
}
