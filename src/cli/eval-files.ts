import { realpathSync } from 'node:fs'
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path'
import { caseFileOf, withCaseFile, withPromptFiles } from '../experiments/named-files'
import { type Experiment, readExperimentFile } from '../formats/experiment-file'
import { FileError } from '../formats/file-error'
import { asJsonText } from '../formats/yaml'
import { admit } from './admit'
import type { AccessFlags } from './environment'
import { naming, readInput } from './files'
import { print } from './printing'

/** Reads an experiment file and the files that it names. */
export class ExperimentFiles {
  /** Every file that was read. None of them may be an output. */
  readonly paths: string[] = []

  constructor(
    private readonly path: string,
    private readonly flags: AccessFlags,
  ) {}

  /** Its start is a log in one text, which is searched for keys before it is read. */
  experiment(): Experiment {
    this.paths.push(this.path)
    return readInput(this.path, (text) => readExperimentFile(admit(asJsonText(text), this.flags)))
  }

  /** The prompts are read first, since they say which columns a file of cases must have. */
  filled(written: Experiment): Experiment {
    const read = (name: string): string => this.#readPrompt(name)
    const experiment = { ...written, ...withPromptFiles(written, read) }
    if (typeof written.cases !== 'string') return experiment

    const name = caseFileOf(written.cases)
    const path = resolve(dirname(this.path), name)
    const loaded = readInput(path, (text) => withCaseFile(experiment, admit(text, this.flags)))

    this.paths.push(path)
    for (const note of loaded.notes) print(process.stderr, `${name}: ${note}`)
    return { ...written, ...withPromptFiles({ ...written, cases: loaded.experiment.cases }, read) }
  }

  /** Its text goes to a provider, so an experiment from elsewhere must not be able to name any file. */
  #readPrompt(name: string): string {
    const folder = dirname(this.path)

    const path = naming(`${this.path}: file://${name}`, () => {
      const real = realpathSync(resolve(folder, name))
      const ways = [folder, '.'].map((allowed) => relative(realpathSync(allowed), real))
      const inside = ways.filter(staysInside)

      if (inside.length === 0)
        throw new FileError("It is outside the experiment's folder and the working directory.")
      if (inside.every(isHidden))
        throw new FileError('A hidden file is not read, nor one in a hidden folder.')
      return real
    })

    this.paths.push(path)
    return readInput(path, (text) => admit(text, this.flags))
  }
}

function isHidden(way: string): boolean {
  return way.split(sep).some((name) => name.startsWith('.'))
}

function staysInside(way: string): boolean {
  return !isAbsolute(way) && way.split(sep)[0] !== '..'
}
