import { proxy, wrap } from 'comlink'
import { create } from 'zustand'
import { messageOf } from '../../../lib/errors'
import type { Importer, ImportResult } from '../../../worker/importer'
import { admitFile, useKnownKeys } from './admit'
import { openExperiment, openImportedExperiment } from './experiments'
import { describeImport } from './import-notice'
import { attempt, notify } from './notices'
import { openSession, startAgent } from './sessions'
import { worker } from './worker'

interface Importing {
  readonly name: string
  readonly share: number
  cancel(): void
}

export const useImport = create<{ current?: Importing }>(() => ({}))

export async function importAll(files: readonly File[]): Promise<void> {
  for (const file of files) await importFile(file)
}

export function chooseImport(): void {
  const chooser = Object.assign(document.createElement('input'), { type: 'file', multiple: true })
  chooser.onchange = () => attempt(importAll([...(chooser.files ?? [])]))
  chooser.click()
}

/** Takes a log in any format, a backup, an agent, an experiment or its results. */
export async function importFile(file: File, how?: 'replace'): Promise<void> {
  try {
    const outcome = await readSessions(file)
    if (!outcome) return notify({ text: `The import of ${file.name} was cancelled.` })
    if ('unknown' in outcome) return await importSettings(file, outcome.unknown)

    const [session] = outcome.sessionIds
    const [experiment] = outcome.experimentIds
    const text = describeImport(outcome)

    if (session) await openSession(session, how)
    else if (experiment) openExperiment(experiment)
    if (text) notify({ text })
  } catch (error) {
    throw new Error(`Could not import ${file.name}. ${messageOf(error)}`)
  } finally {
    useImport.setState({ current: undefined })
    attempt(worker.purge())
  }
}

/** Gives nothing if it was cancelled. What it had stored by then is out of sight, and a purge frees it. */
function readSessions(file: File): Promise<ImportResult | undefined> {
  const thread = new Worker(new URL('../../../worker/importer.ts', import.meta.url), {
    type: 'module',
  })

  return new Promise<ImportResult | undefined>((resolve, reject) => {
    const show = (share: number): void =>
      useImport.setState({ current: { name: file.name, share, cancel: () => resolve(undefined) } })

    show(0)
    thread.onerror = () => reject(new Error('The importer failed. Reload the page.'))
    wrap<Importer>(thread)
      .run(file, useKnownKeys.getState().keys.list, proxy(show))
      .then(resolve, reject)
  }).finally(() => thread.terminate())
}

async function importSettings(file: File, unknown: string): Promise<void> {
  const imported = await worker.importSettings(await admitFile(file))
  if (!imported) throw new Error(unknown)
  if (imported.kind === 'agent') return startAgent(imported.agent)

  return openImportedExperiment(imported.id)
}
