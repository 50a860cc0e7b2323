import { proxy } from 'comlink'
import { messageOf } from '../../../../lib/errors'
import type { GivenFile, ImportResult } from '../../../../worker/importer'
import { useKnownKeys } from '../admit'
import { openExperiment } from '../experiments'
import { attempt, dismiss, notify } from '../notices'
import { openSession } from '../sessions'
import { worker } from '../worker'
import { describeImport } from './import-notice'
import { Cancelled, withImporter } from './importer-thread'
import { importSettings, isYaml, type Outcome } from './settings-file'

/** One file with those around it, or with no `log` all the files as one folder. */
export interface Wanted {
  readonly name: string
  readonly log?: string
}

const NO_EXPERIMENT = 'It is no experiment. To load cases, drop the file on a workbench.'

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
  if (log && isYaml({ name })) return importSettingsAt(files, log, NO_EXPERIMENT)

  const keys = useKnownKeys.getState().keys.list
  const result = await withImporter<ImportResult>(name, (importer, onProgress) =>
    importer.run({ files, log, keys }, proxy(onProgress)),
  )
  if ('unknown' in result) return importSettingsAt(files, log, result.unknown)

  const [session] = result.sessionIds
  const [experiment] = result.experimentIds

  if (session) await openSession(session, how)
  else if (experiment) openExperiment(experiment)
  return { ...describeImport(result), used: result.used }
}

async function importSettingsAt(
  files: readonly GivenFile[],
  log: string | undefined,
  otherwise: string,
): Promise<Outcome> {
  const file = files.find(({ path }) => path === log)?.file
  const others = files.map((given) => given.file)

  const outcome = file && (await importSettings(file, others))
  if (!outcome) throw new Error(otherwise)
  return outcome
}
