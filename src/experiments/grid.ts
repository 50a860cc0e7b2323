import { fold } from '../agent/fold'
import { fillTemplate, variablesIn } from '../agent/prompt'
import { type AgentFile, agentIn, parseAgent, withoutPresets } from '../formats/agent-file'
import { type Case, plainName } from '../formats/case-file'
import type { Experiment, Variant } from '../formats/experiment-file'
import { FileError } from '../formats/file-error'
import { digest } from '../lib/digest'
import { messageOf } from '../lib/errors'
import { canonicalJson } from '../lib/json'
import type { Log } from '../log/log'
import type { Model } from '../log/request'
import { ablations } from './ablation'
import { type Check, checkToolNames, toCheck, variablesInCode, variablesOf } from './fill'
import { layOver, type Settings } from './overlay'

const MAX_RUNS = 50_000

/** A variant, with its agent worked out. */
export interface Column {
  readonly variant: Variant
  readonly agent: AgentFile
  readonly isAblation: boolean
}

/** Whether a variant's cases must pass for the experiment to. */
export function isBinding({ variant, isAblation }: Column): boolean {
  return !isAblation && !variant.mayFail
}

/** One variant on one case. */
export interface Pairing {
  readonly column: Column
  /** The case's place in the list. */
  readonly row: number
  readonly values: Case
  /** The agent's variables, with the case's over them. */
  readonly variables: Record<string, string>
  readonly prompt: string
  readonly checks: readonly Check[]
  readonly gradedBy: string
  /** One for each repeat. */
  readonly keys: readonly string[]
}

export interface Cell {
  readonly pairing: Pairing
  readonly repeat: number
  readonly key: string
}

/** All that an experiment will run. */
export interface Grid {
  readonly experiment: Experiment
  readonly start: Log | undefined
  readonly judge: Model
  readonly columns: readonly Column[]
  /** A row for each case, with a pairing for each column. */
  readonly rows: readonly (readonly Pairing[])[]
  /** In running order. Variants take turns, so that a change at the provider or an early end hits all alike. */
  readonly cells: readonly Cell[]
}

function within<T>(place: string, work: () => T): T {
  try {
    return work()
  } catch (error) {
    throw new FileError(`${place}: ${messageOf(error).replace('Not a valid agent file. ', '')}`)
  }
}

/** The experiment's agent, over that of its start. */
export function baseOf({ start, agent }: Pick<Experiment, 'start' | 'agent'>): Settings {
  const recorded = start && withoutPresets(agentIn(fold(start.log.events, []).config))
  return layOver({ ...recorded }, agent)
}

function columnsOf({ variants, ablate }: Experiment, base: Settings): Column[] {
  const toColumn = (variant: Variant, isAblation = false): Column =>
    within(`Variant "${variant.name}"`, () => ({
      variant,
      isAblation,
      agent: parseAgent(layOver(base, variant.agent)),
    }))

  const [baseline = { name: 'baseline' }, ...others] = variants
  const first = toColumn(baseline)
  const dropped = ablate ? ablations(ablate, baseline, first.agent) : []

  return [
    first,
    ...others.map((variant) => toColumn(variant)),
    ...dropped.map((variant) => toColumn(variant, true)),
  ]
}

function namesUsed({ prompt, assert }: Experiment, { system }: AgentFile): string[] {
  return [
    ...variablesIn(prompt),
    ...variablesIn(system),
    ...variablesOf(assert),
    ...variablesInCode(assert),
  ]
}

/** The variables that only a case can give. */
export function wantedColumns(experiment: Experiment): string[] {
  const wanted = columnsOf(experiment, baseOf(experiment)).flatMap(({ agent }) =>
    namesUsed(experiment, agent).filter((name) => !Object.hasOwn(agent.variables, name)),
  )
  return [...new Set(wanted)]
}

/** Throws what would keep any run from starting or from being graded. */
export function planGrid(experiment: Experiment): Grid {
  const { cases, repeats, prompt, mode, fallback } = experiment
  if (typeof cases === 'string') throw new FileError(`Its cases are in ${cases}. Load that file.`)

  const start = experiment.start?.log
  const base = baseOf(experiment)
  const columns = columnsOf(experiment, base)
  const judge = within(
    'judge',
    () =>
      parseAgent(layOver({ model: base.model }, experiment.judge && { model: experiment.judge }))
        .model,
  )

  const runs = columns.length * Math.max(1, cases.length) * repeats
  if (runs > MAX_RUNS) throw new FileError(`${runs} runs are over the limit of ${MAX_RUNS}.`)
  if (prompt.trim() === '' && !(start && fold(start.events, []).turn))
    throw new FileError(
      start
        ? 'It needs a prompt, under Cases, since no turn is open at its stop.'
        : 'It needs a prompt.',
    )

  const unfilled =
    variablesIn(prompt).length === 0 &&
    Object.keys(cases[0] ?? {}).find((name) =>
      prompt.toLowerCase().includes(`{${name.toLowerCase()}}`),
    )
  if (unfilled)
    throw new FileError(`The prompt has {${unfilled}}. Write {{${unfilled}}} to fill it in.`)

  const settings = [experiment.agent, mode, fallback]
  const shared =
    experiment.start?.digestWith(settings) ?? digest(canonicalJson([null, ...settings]) ?? '')
  const prints = new Map(
    columns.map((column) => [
      column,
      digest(shared, canonicalJson([column.variant.agent ?? {}, column.variant.edits]) ?? ''),
    ]),
  )
  const tools = new Set(columns.flatMap(({ agent }) => agent.tools.map(({ name }) => name)))
  const readers = new Map(columns.map((column) => [column, readerOf(column)]))
  const seen = new Map<string, number>()

  const pair = (column: Column, values: Case, row: number): Pairing => {
    const variables = variablesFor(experiment, column.agent, values)
    const known = new Map(Object.entries(variables))
    const checks = experiment.assert.map((assertion) => toCheck(assertion, known))
    const filled = fillTemplate(prompt, known)
    for (const check of checks) checkToolNames(check, tools)

    // Two variants or cases that are alike still get separate runs, so their keys are numbered.
    const given = [...known].filter(([name]) => readers.get(column)?.(name))
    const print = digest(prints.get(column) ?? '', filled, JSON.stringify(given.sort()))
    const twin = seen.get(print) ?? 0
    seen.set(print, twin + 1)

    const keys = Array.from({ length: repeats }, (_, repeat) => `${print}.${twin}.${repeat}`)
    return {
      column,
      row,
      values,
      variables,
      checks,
      keys,
      prompt: filled,
      gradedBy: digest(
        JSON.stringify([
          checks,
          experiment.judge,
          checks.some(({ type }) => type === 'javascript') && variables,
        ]),
      ),
    }
  }

  const rows = (cases.length > 0 ? cases : [{}]).map((values, row) =>
    within(`Case ${row + 1}`, () => columns.map((column) => pair(column, values, row))),
  )
  const cells = Array.from({ length: repeats }).flatMap((_, repeat) =>
    rows.flat().map((pairing) => ({ pairing, repeat, key: pairing.keys[repeat] ?? '' })),
  )
  return { experiment, start, judge, columns, rows, cells }
}

/** Whether an agent can read a variable. A hook can read any. */
function readerOf({ agent, variant }: Column): (name: string) => boolean {
  const names = new Set(variablesOf([{ ...agent, variables: {} }, variant.edits]))
  return (name) => agent.hooks.length > 0 || names.has(name)
}

/** A column fills a variable whatever its letter case or spacing. */
function variablesFor(
  experiment: Experiment,
  agent: AgentFile,
  values: Case,
): Record<string, string> {
  const given = Object.entries(values)
  const variables = new Map([
    ...Object.entries(agent.variables),
    ...given.map(([name, value]) => [plainName(name), value] as const),
  ])

  for (const name of [...namesUsed(experiment, agent), ...Object.keys(agent.variables)]) {
    const alike = given.filter(([column]) => plainName(column) === plainName(name))
    const [, value = variables.get(name)] =
      alike.find(([column]) => column === name) ?? alike[0] ?? []

    if (value === undefined) throw new Error(`{{${name}}} is used, but there is no such column.`)
    variables.set(name, value)
  }
  return Object.fromEntries(variables)
}
