import { proxy } from 'comlink'
import { messageOf } from '../../../../lib/errors'
import type { GivenFile, ImportResult } from '../../../../worker/importer'
import { admitFile, useKnownKeys } from '../admit'
import { openExperiment, openImportedExperiment } from '../experiments'
import { attempt, dismiss, notify } from '../notices'
import { openSession, startAgent } from '../sessions'
import { worker } from '../worker'
import { describeImport } from './import-notice'
import { Cancelled, withImporter } from './importer-thread'

/** One file with those around it, or with no `log` all the files as one folder. */
export interface Wanted {
  readonly name: string
  readonly log?: string
}

interface Outcome {
  /** What came in, for a list of several imports. */
  readonly line: string
  /** What to say of an import by itself. It is empty where what opens says it all. */
  readonly notice?: string
  readonly used?: readonly string[]
}

let lastNotice = 0

/** Imports one after another, and then says what became of each. One that fails does not stop the others. */
export async function importEach(
  files: readonly GivenFile[],
  wanted: readonly Wanted[],
  how?: 'replace',
): Promise<void> {
  const isSeveral = wanted.length > 1
  const used = new Set<string | undefined>()
  const lines: string[] = []
  const failures: string[] = []

  // What was said of the last import would be taken for this one's result.
  dismiss(lastNotice)

  for (const one of wanted) {
    // It came in with the log that it belongs to, as a sub-agent's file does.
    if (used.has(one.log)) continue

    try {
      const outcome = await importOne(files, one, how)

      for (const path of outcome.used ?? []) used.add(path)
      lines.push(isSeveral ? `${one.name}: ${outcome.line}` : (outcome.notice ?? ''))
    } catch (error) {
      if (error instanceof Cancelled) {
        lines.push(error.message, one === wanted.at(-1) ? '' : 'So were those after it.')
        break
      }
      failures.push(`Could not import ${one.name}. ${messageOf(error)}`)
    }
  }

  // What a failed or cancelled import had stored is out of sight, and this frees it.
  attempt(worker.purge())

  // A long notice scrolls, so what failed comes first.
  const text = [...failures, ...lines].filter(Boolean).join('\n')
  if (failures.length > 0) throw new Error(text)
  if (text) lastNotice = notify({ text })
}

async function importOne(
  files: readonly GivenFile[],
  { name, log }: Wanted,
  how?: 'replace',
): Promise<Outcome> {
  const keys = useKnownKeys.getState().keys.list
  const result = await withImporter<ImportResult>(name, (importer, onProgress) =>
    importer.run({ files, log, keys }, proxy(onProgress)),
  )
  if ('unknown' in result)
    return importSettings(files.find(({ path }) => path === log)?.file, result.unknown)

  const [session] = result.sessionIds
  const [experiment] = result.experimentIds

  if (session) await openSession(session, how)
  else if (experiment) openExperiment(experiment)
  return { ...describeImport(result), used: result.used }
}

async function importSettings(file: File | undefined, unknown: string): Promise<Outcome> {
  const imported = file && (await worker.importSettings(await admitFile(file)))
  if (!imported) throw new Error(unknown)

  if (imported.kind === 'agent') {
    await startAgent(imported.agent)
    return { line: 'Started a session with this agent.' }
  }
  await openImportedExperiment(imported.id)
  return { line: 'Added an experiment.' }
}
