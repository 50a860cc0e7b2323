import { attempt } from './notices'
import { worker } from './worker'

/** Saves a file, named after `title`. */
export function download(content: BlobPart, title: string, extension: string): void {
  const stem =
    title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-') ?? 'stepwell'
  const link = document.createElement('a')

  link.href = URL.createObjectURL(new Blob([content]))
  link.download = `${stem.slice(0, 60)}.${extension}`
  link.click()
  URL.revokeObjectURL(link.href)
}

/** Saves a file that nothing has masked, unless it holds a key. */
export function downloadKeyless(text: string, title: string, extension: string): void {
  attempt(worker.assertKeyless(text).then(() => download(text, title, extension)))
}
