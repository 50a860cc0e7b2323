import { textOfFile } from '../../../../formats/decode'
import { checkFileSize } from '../../../../formats/file-error'
import { admit, admitFile } from '../admit'
import { experimentService, openImportedExperiment } from '../experiments'
import { startAgent } from '../sessions'
import { worker } from '../worker'

export interface Outcome {
  /** What came in, for a list of several imports. */
  readonly line: string
  /** What to say of an import by itself. It is empty where what opens says it all. */
  readonly notice?: string
  /** The paths of the other files that came in with it. */
  readonly used?: readonly string[]
}

export function isYaml({ name }: { readonly name: string }): boolean {
  return /\.ya?ml$/i.test(name)
}

/** Each file's text by its name, with known keys taken out. */
export async function textsOfFiles(files: readonly File[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>()

  for (const file of files) {
    checkFileSize(file.size)
    texts.set(file.name, admit(await textOfFile(file)))
  }
  return texts
}

/** Opens an agent or an experiment. That takes the files that it names from `others`. Gives nothing for any other file. */
export async function importSettings(
  file: File,
  others: readonly File[],
): Promise<Outcome | undefined> {
  const imported = await worker.importSettings(await admitFile(await asJson(file)))
  if (!imported) return undefined

  if (imported.kind === 'agent') {
    await startAgent(imported.agent)
    return { line: 'Started a session with this agent.' }
  }

  const named = others.filter(({ name }) => imported.fileNames.includes(name))
  try {
    const service = await experimentService()
    const notes = await service.takeFiles(imported.id, await textsOfFiles(named))
    const line = ['Added an experiment.', ...notes].join(' ')

    return { line, used: named.map(({ name }) => name) }
  } finally {
    await openImportedExperiment(imported.id)
  }
}

async function asJson(file: File): Promise<File> {
  if (!isYaml(file)) return file

  checkFileSize(file.size)
  const { asJsonText } = await import('../../../../formats/yaml')
  return new File([asJsonText(await textOfFile(file))], file.name)
}
