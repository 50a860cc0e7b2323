import { type Case, isLongForm } from '../formats/case'
import { readCases } from '../formats/case-file'
import type { Experiment } from '../formats/experiment-file'
import { FileError } from '../formats/file-error'
import { messageOf } from '../lib/errors'
import { jsonObjectSchema } from '../log/request'
import { wantedColumns } from './grid'
import type { Settings } from './overlay'

const REFERENCE = /^\s*file:\/\/(\S[^\n]*?)\s*$/
/** promptfoo runs or decodes these. Here they would be sent as they stand, so they stay refused. */
const NO_TEXT = /\.([cm]?[jt]s|py|rb|pdf|png|jpe?g|gif|webp|mp[34]|wav)(:\w+)?$/i
/** An agent's settings that hold data or code, in which `file://` is just a text. */
const NO_PROMPTS = ['model', 'sideModel', 'variables', 'files', 'hooks']

type Prompted = Pick<Experiment, 'agent' | 'variants' | 'prompt' | 'assert' | 'cases'>

/** Gives a file's text, or nothing to leave the name where it is. */
type Read = (path: string) => string | undefined

/** The files that an experiment names and does not hold yet, its cases' first. */
export function filesNamedIn(experiment: Experiment): string[] {
  const { cases } = experiment
  const paths = new Set(typeof cases === 'string' ? [caseFileOf(cases)] : [])

  withPromptFiles(experiment, (path) => void paths.add(path))
  return [...paths]
}

export function caseFileOf(cases: string): string {
  return REFERENCE.exec(cases)?.[1] ?? cases
}

/** The fields that hold prompts, with the text of each `file://` in its place. */
export function withPromptFiles(experiment: Experiment, read: Read): Prompted {
  const { agent, variants, prompt, assert, cases } = experiment

  const text = (written: string): string => {
    const [, path] = REFERENCE.exec(written) ?? []
    const content = path === undefined || NO_TEXT.test(path) ? undefined : read(path)
    return content?.replace(/\r\n?/g, '\n') ?? written
  }

  return {
    agent: inAgent(agent, text),
    variants: variants.map((one) =>
      one.agent ? { ...one, agent: inAgent(one.agent, text) } : one,
    ),
    prompt: text(prompt),
    assert: assert.map((one) => (isRubric(one) ? { ...one, value: inAll(one.value, text) } : one)),
    cases: typeof cases === 'string' ? cases : cases.map((written) => inCase(written, text)),
  }
}

/** The experiment with the cases of the file that it names. Its prompts say which columns that file must have. */
export function withCaseFile(
  experiment: Experiment,
  text: string,
): { experiment: Experiment; notes: string[] } {
  const { cases, notes } = readCases(text, wantedColumns(experiment))
  return { experiment: { ...experiment, cases }, notes }
}

/** Takes the files that a user chose. They have no folders, so each is known by its name. */
export function withChosenFiles(
  experiment: Experiment,
  chosen: ReadonlyMap<string, string>,
): { changes: Prompted; notes: string[] } {
  const named = filesNamedIn(experiment)
  const read: Read = (path) => {
    const isOnlyOne = !named.some((other) => other !== path && nameIn(other) === nameIn(path))
    return chosen.get(path) ?? (isOnlyOne ? chosen.get(nameIn(path)) : undefined)
  }

  const prompted = { ...experiment, ...withPromptFiles(experiment, read) }
  const path = typeof experiment.cases === 'string' ? caseFileOf(experiment.cases) : ''
  const table = path ? read(path) : undefined
  if (table === undefined) return { changes: withPromptFiles(experiment, read), notes: [] }

  try {
    const { experiment: whole, notes } = withCaseFile(prompted, table)
    const changes = withPromptFiles({ ...experiment, cases: whole.cases }, read)
    return { changes, notes }
  } catch (error) {
    throw new FileError(`${path}: ${messageOf(error)}`)
  }
}

export function nameIn(path: string): string {
  return path.split(/[/\\]/).at(-1) ?? path
}

type Fill = (written: string) => string

function inAgent(agent: Settings, text: Fill): Settings {
  return mapFields(agent, (value, key) => {
    if (key === 'tools') return inEach(value, (tool) => inFields(tool, ['description'], text))
    return NO_PROMPTS.includes(key) ? value : inAll(value, text)
  })
}

/** A row of a table is data, and stays as it is. */
function inCase(written: Case, text: Fill): Case {
  if (!isLongForm(written)) return written

  return mapFields(written, (value, key) => {
    if (key === 'assert')
      return inEach(value, (one) => (isRubric(one) ? inFields(one, ['value'], text) : one))
    if (key === 'user') return inFields(value, ['goal'], text)
    return key === 'vars' || key === 'turns' ? inAll(value, text) : value
  })
}

function isRubric(assertion: unknown): boolean {
  return /llm-rubric$/i.test(String(Object(assertion).type))
}

function inAll(value: unknown, text: Fill): unknown {
  if (typeof value === 'string') return text(value)
  if (Array.isArray(value)) return value.map((item) => inAll(item, text))

  const fields = jsonObjectSchema.safeParse(value).data
  return fields ? mapFields(fields, (field) => inAll(field, text)) : value
}

function inFields(value: unknown, keys: readonly string[], text: Fill): unknown {
  const fields = jsonObjectSchema.safeParse(value).data
  if (!fields) return value

  return mapFields(fields, (field, key) => (keys.includes(key) ? inAll(field, text) : field))
}

function inEach(list: unknown, change: (item: unknown) => unknown): unknown {
  return Array.isArray(list) ? list.map(change) : list
}

function mapFields(fields: Settings, change: (value: unknown, key: string) => unknown): Settings {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, change(value, key)]))
}
