import { checkFileCount, isLitter } from '../../../formats/folder-file'
import { messageOf } from '../../../lib/errors'
import type { GivenFile, Importer } from '../../../worker/importer'
import { importEach, type Wanted } from '../stores/import/import-each'
import { Cancelled, withImporter } from '../stores/import/importer-thread'
import { attempt, notify } from '../stores/notices'
import { showDialog } from '../stores/screen'
import { ChooseLogsDialog } from './choose-logs-dialog'
import { filesOfEntries } from './dropped-files'

/** The files of a folder that was chosen know their paths in it. */
export async function takeFiles(files: readonly File[]): Promise<void> {
  const [folder] = files[0]?.webkitRelativePath.split('/') ?? []
  if (!folder) return takeLoose(withOwnPaths(files))

  const given = files.map((file) => ({ path: file.webkitRelativePath, file }))
  return takeFolder(
    folder,
    given.filter(({ path }) => !isLitter(path)),
  )
}

export async function takeEntries(entries: readonly FileSystemEntry[]): Promise<void> {
  const name = entries.length === 1 ? entries[0]?.name : undefined
  return takeFolder(name ?? 'what was dropped', await filesOfEntries(entries))
}

/** Files from several folders can have one name. */
function withOwnPaths(files: readonly File[]): GivenFile[] {
  const taken = new Set<string>()

  return files.map((file, place) => {
    const path = taken.has(file.name) ? `${place}/${file.name}` : file.name
    taken.add(path)
    return { path, file }
  })
}

/** Each file is an import of its own. Logs go first and plain texts last, since a file may belong to one before it. */
async function takeLoose(files: readonly GivenFile[]): Promise<void> {
  const listing = files.length > 1 ? await list('the files', files) : { logs: [] }
  if (!listing) return

  const logs = new Set(listing.logs.map(({ path }) => path))
  const rankOf = ({ path }: GivenFile): number =>
    logs.has(path) ? -1 : Number(/\.(md|txt|csv|tsv)$/i.test(path))
  const ordered = files.toSorted((a, b) => rankOf(a) - rankOf(b))
  const wanted = ordered.map(({ path, file }): Wanted => ({ name: file.name, log: path }))

  return importEach(files, wanted)
}

async function takeFolder(name: string, files: readonly GivenFile[]): Promise<void> {
  checkFileCount(files.length)

  const listing = await list(name, files)
  if (!listing) return
  if (!listing.mustChoose) return importEach(files, [{ name }])

  showDialog(
    <ChooseLogsDialog
      folder={name}
      logs={listing.logs}
      onChoose={(chosen) =>
        attempt(
          importEach(
            files,
            chosen.map(({ title, path }) => ({ name: `“${title}”`, log: path })),
          ),
        )
      }
    />,
  )
}

/** Gives nothing if it was cancelled. */
async function list(
  name: string,
  files: readonly GivenFile[],
): Promise<ReturnType<Importer['list']> | undefined> {
  try {
    return await withImporter(name, (importer) => importer.list(files))
  } catch (error) {
    if (!(error instanceof Cancelled))
      throw new Error(`Could not import ${name}. ${messageOf(error)}`)

    notify({ text: error.message })
    return undefined
  }
}
