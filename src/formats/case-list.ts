import * as z from 'zod'
import { firstIssue } from '../lib/errors'
import { count } from '../lib/numbers'
import { jsonObjectSchema } from '../log/request'
import { type Case, casesSchema, isLongForm, valuesOf } from './case'
import { FileError } from './file-error'

const MAX_COMBINATIONS = 50_000

export interface CaseFile {
  readonly cases: Case[]
  /** What was left out or multiplied, to tell the user. */
  readonly notes: string[]
}

const testSchema = z.looseObject(
  {
    vars: jsonObjectSchema.default({}),
    assert: z.array(z.unknown(), 'Expected a list').optional(),
  },
  { error: ({ input }) => `${JSON.stringify(input)} is not read. Load that file by itself` },
)

/** The part of promptfoo's configuration that holds its tests. */
const suiteSchema = z.object({
  tests: z.preprocess((tests) => [tests].flat(), z.array(testSchema)),
  defaultTest: testSchema.default({ vars: {} }),
  scenarios: z.undefined('They cannot be run here. Write them as tests').optional(),
})

/** The cases in a list, in an experiment, or in promptfoo's `tests`. */
export function casesInJson(json: unknown): CaseFile {
  const fields = jsonObjectSchema.safeParse(json).data ?? {}
  const isSuite = Array.isArray(fields.tests) || ('tests' in fields && 'prompts' in fields)
  const listed = isSuite ? testsOf(fields) : Array.isArray(fields.cases) ? fields.cases : json

  const { data, error } = casesSchema.safeParse([listed].flat())
  if (error)
    throw new FileError(
      `Case ${firstIssue(error).replace(/^\d+/, (index) => String(Number(index) + 1))}.`,
    )

  return Array.isArray(fields.cases) ? { cases: data, notes: [] } : withCombinations(data)
}

/** A field that we lack stays in its case, which is then refused by that name. */
function testsOf(fields: object): Case[] {
  const { data, error } = suiteSchema.safeParse(fields)
  if (error) throw new FileError(`${firstIssue(error)}.`)

  const { vars, assert = [], description, ...shared } = data.defaultTest
  return data.tests.map((test) => {
    const assertions = [...assert, ...(test.assert ?? [])]
    return {
      ...shared,
      ...test,
      vars: { ...vars, ...test.vars },
      ...(assertions.length > 0 && { assert: assertions }),
    }
  })
}

/** As in promptfoo, a list of texts under `vars` gives a case for each of them. */
function withCombinations(written: readonly Case[]): CaseFile {
  const total = written.reduce(
    (sum, one) => sum + listsIn(one).reduce((product, [, list]) => product * list.length, 1),
    0,
  )
  if (total > Math.max(written.length, MAX_COMBINATIONS))
    throw new FileError(`Its lists under "vars" make over ${count(MAX_COMBINATIONS, 'case')}.`)

  const note = `A list of texts under "vars" gives a case for each, so there are ${count(total, 'case')}.`
  return { cases: written.flatMap(combinationsOf), notes: total > written.length ? [note] : [] }
}

/** Whether a list of cases that holds this one would give a case for each text in a value of it. */
export function isMultiplied(written: Case): boolean {
  return listsIn(written).length > 0
}

function listsIn(written: Case): [name: string, list: unknown[]][] {
  return Object.entries(isLongForm(written) ? valuesOf(written) : {}).flatMap(([name, value]) =>
    Array.isArray(value) && typeof value[0] === 'string' ? [[name, value]] : [],
  )
}

function combinationsOf(written: Case): Case[] {
  let cases = [written]

  for (const [name, list] of listsIn(written)) {
    cases = cases.flatMap((one) =>
      list.map((item) => ({ ...one, vars: { ...valuesOf(one), [name]: item } })),
    )
  }
  return cases
}
