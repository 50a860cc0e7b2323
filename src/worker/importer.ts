import { expose } from 'comlink'
import { checkFileSize } from '../formats/file-error'
import { importSessions, UnknownFormatError } from '../formats/import'
import { storeImported } from '../storage/backup'
import { Database } from '../storage/database'

/** Reading is about this much of the work. The rest is converting and storing. */
const READING = 0.6

type ImportResult =
  { readonly ids: string[]; readonly warning?: string } | { readonly unknown: string }

/** Each import gets a worker of its own, so that it holds up no agent and can be cancelled by ending it. */
const importer = {
  async run(file: File, onProgress: (share: number) => void): Promise<ImportResult> {
    const tell = (share: number): void => onProgress(share * READING)

    try {
      checkFileSize(file.size)
      const imported = importSessions(new Uint8Array(await file.arrayBuffer()), tell)

      onProgress(0.8)
      return { ids: await storeImported(new Database(), imported), warning: imported.warning }
    } catch (error) {
      if (error instanceof UnknownFormatError) return { unknown: error.message }
      throw error
    }
  },
}

export type Importer = typeof importer

expose(importer)
