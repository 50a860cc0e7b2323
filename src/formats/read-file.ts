import { tryJson } from '../lib/json'
import { type ByteSource, blobSource, headOf, withProgress } from './byte-source'
import { checkFileSize } from './file-error'
import { type FilePart, partsOf } from './file-parts'
import { importSessions } from './import'
import { fileKindOf } from './log-file'
import { StepwellReader } from './stepwell-reader'

const MAX_HEADER_BYTES = 100_000

/**
 * The parts of a file in any format that holds sessions. A file as Stepwell writes it is streamed, and
 * may have any size. Any other is read whole, and `onProgress` gets the share of it that is converted.
 */
export async function* readFile(
  source: ByteSource,
  onProgress?: (share: number) => void,
): AsyncGenerator<FilePart> {
  const head = await headOf(source, MAX_HEADER_BYTES)
  const [firstLine = ''] = head.trimStart().split('\n', 1)
  if (fileKindOf(tryJson(firstLine)))
    return yield* new StepwellReader(withProgress(source, onProgress)).parts()

  checkFileSize(source.size)
  const { sessions, backups, warning } = importSessions(
    await source.read(0, source.size),
    onProgress,
  )

  for (const session of sessions) yield* partsOf(session)
  for (const backup of backups) yield* new StepwellReader(blobSource(backup)).parts()
  if (warning) yield { type: 'warning', text: warning }
}
