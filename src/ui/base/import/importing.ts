import { attempt } from '../stores/notices'

/** Takes logs in any format, backups, agents, experiments and their results. */
export async function importAll(files: readonly File[]): Promise<void> {
  if (files.length > 0) await (await import('./take-files')).takeFiles(files)
}

/** Takes what was dropped, where some of it is a folder. */
export async function importEntries(entries: readonly FileSystemEntry[]): Promise<void> {
  await (await import('./take-files')).takeEntries(entries)
}

export function chooseImport(what: 'files' | 'folder'): void {
  const chooser = Object.assign(document.createElement('input'), {
    hidden: true,
    type: 'file',
    multiple: true,
    webkitdirectory: what === 'folder',
  })

  // It is in the page while it is open, or it could be collected before the user has chosen.
  chooser.oncancel = () => chooser.remove()
  chooser.onchange = () => {
    chooser.remove()
    attempt(importAll([...(chooser.files ?? [])]))
  }
  document.body.appendChild(chooser).click()
}
