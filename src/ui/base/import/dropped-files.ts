import { checkFileCount, isLitter } from '../../../formats/folder-file'
import type { GivenFile } from '../../../worker/importer'

function isFolder(entry: FileSystemEntry): entry is FileSystemDirectoryEntry {
  return entry.isDirectory
}

function isFile(entry: FileSystemEntry): entry is FileSystemFileEntry {
  return entry.isFile
}

/** Every file in what was dropped, at any depth. */
export async function filesOfEntries(dropped: readonly FileSystemEntry[]): Promise<GivenFile[]> {
  const entries = [...dropped]
  const files: GivenFile[] = []

  for (const entry of entries) {
    const path = entry.fullPath.slice(1)
    if (isLitter(entry.isDirectory ? `${path}/` : path)) continue

    if (isFolder(entry)) for await (const inner of entriesIn(entry)) entries.push(inner)
    if (isFile(entry)) files.push({ path, file: await new Promise(entry.file.bind(entry)) })
    checkFileCount(entries.length)
  }
  return files
}

/** A reader gives a hundred or so at a time, and then none. */
async function* entriesIn(folder: FileSystemDirectoryEntry): AsyncGenerator<FileSystemEntry> {
  const reader = folder.createReader()
  const next = (): Promise<FileSystemEntry[]> => new Promise(reader.readEntries.bind(reader))

  for (let batch = await next(); batch.length > 0; batch = await next()) yield* batch
}
