import { fold } from '../agent/fold'
import { type AgentFile, agentIn, parseAgent, withoutPresets } from '../formats/agent-file'
import { type Case, valuesOf } from '../formats/case'
import type { Experiment, Variant } from '../formats/experiment-file'
import { FileError } from '../formats/file-error'
import { digest } from '../lib/digest'
import { messageOf } from '../lib/errors'
import { canonicalJson, stringifyJson } from '../lib/json'
import { memoize } from '../lib/memoize'
import type { Log } from '../log/log'
import type { Model } from '../log/request'
import type { ToolEntry } from '../tools/entries'
import { ablations } from './ablation'
import { type CaseInput, type FilledCase, fillerFor } from './case-input'
import { misfitIn } from './command/command'
import { type Grading, graderFor } from './grading/grading'
import { type SharedMocks, sharedMocks } from './mocks'
import { type AgentOutline, type GridOutline, outlineOf } from './outline'
import { editedSettings, layOver, type Settings } from './overlay'
import { misfitOfRerun } from './reruns/misfit'
import { type RerunStart, recordingOf, rerunStartOf } from './reruns/recording'
import { wantedIn } from './variables'
import { layersOf, variantsOf } from './versions'

const MAX_RUNS = 50_000

/** A variant, with its agent worked out. */
export interface Column {
  /** With what its version adds to it. */
  readonly variant: Variant
  /** The experiment's agent as written, or as it was in that version. */
  readonly under: Settings
  readonly agent: AgentFile
  readonly isAblation: boolean
}

/** Whether a variant's cases must pass for the experiment to. */
export function isBinding({ variant, isAblation }: Column): boolean {
  return !isAblation && !variant.mayFail
}

/** Whether a variant's runs have simulated results switched on, after its edits. */
export function simulatesIn({ agent, variant }: Column): boolean {
  return { ...agent, ...editedSettings(variant) }.simulate === true
}

/** One variant on one case. */
export interface Pairing extends CaseInput, Grading {
  readonly column: Column
  /** The case's place in the list. */
  readonly row: number
  readonly sharedMocks: SharedMocks
  readonly rerun: RerunStart | undefined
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
  /** Why it cannot be run or checked as written. */
  readonly refusal: string | undefined
}

function within<T>(place: string, work: () => T): T {
  try {
    return work()
  } catch (error) {
    throw new FileError(`${place}: ${messageOf(error).replace('Not a valid agent file. ', '')}`)
  }
}

/** The experiment's agent, over that of its start. With `fromStep`, that is the one that took that step. */
export function baseOf({
  start,
  agent,
  fromStep,
}: Pick<Experiment, 'start' | 'agent' | 'fromStep'>): Settings {
  if (!start) return layOver({}, agent)

  const recorded = fromStep
    ? recordingOf(start.log).agentAt(fromStep)
    : agentIn(fold(start.log.events, []).config)
  return layOver(withoutPresets(recorded), agent)
}

/** The tools that a run can have: each variant's, and in a rerun all that the recording had. */
function toolsIn({ start, fromStep }: Experiment, columns: readonly Column[]): ToolEntry[] {
  const recorded = start && fromStep ? recordingOf(start.log).tools : []
  return [...columns.flatMap(({ agent }) => agent.tools), ...recorded]
}

/** Throws if a variant gives no valid agent. */
export function columnsOf(experiment: Experiment): Column[] {
  const { ablate, command } = experiment
  const recorded = baseOf({ ...experiment, agent: {} })

  const toColumn = (under: Settings, variant: Variant, isAblation: boolean): Column => ({
    ...{ variant, under, isAblation },
    agent: parseAgent(layOver(layOver(recorded, under), variant.agent)),
  })
  const columns = variantsOf(experiment).map((written) =>
    within(`Variant "${written.name}"`, () => {
      const { agent, variant } = layersOf(experiment, written)
      return toColumn(agent, variant, false)
    }),
  )

  const [first] = columns
  if (!first || !ablate || command) return columns

  const dropped = ablations(ablate, first.variant, first.agent).map((variant) =>
    within(`Variant "${variant.name}"`, () => toColumn(first.under, variant, true)),
  )
  return [...columns, ...dropped]
}

/** The variables that only a case can give. */
export function wantedColumns(experiment: Experiment): string[] {
  const wanted = columnsOf(experiment).flatMap(({ agent }) =>
    wantedIn(experiment, agent).filter((name) => !Object.hasOwn(agent.variables, name)),
  )
  return [...new Set(wanted)]
}

/** Throws what would keep any run from starting or from being graded. */
export function planGrid(experiment: Experiment): Grid {
  const grid = layOutGrid(experiment)
  if (grid.refusal) throw new FileError(grid.refusal)
  return grid
}

/** Gives a grid also for an experiment that is refused, so that the runs that it has can still be read. */
export function layOutGrid(experiment: Experiment): Grid {
  const { cases, repeats } = experiment
  if (typeof cases === 'string') throw new FileError(`Its cases are in ${cases}. Load that file.`)

  const columns = columnsOf(experiment)
  // What `agent` says of a command's model is a change to its requests, and names no server.
  const { model } = baseOf(experiment.command ? { ...experiment, agent: {} } : experiment)
  const judgeSettings = layOver({ model }, experiment.judge && { model: experiment.judge })
  const judge = within('judge', () => parseAgent(judgeSettings).model)

  const runs = columns.length * Math.max(1, cases.length) * repeats
  if (runs > MAX_RUNS) throw new FileError(`${runs} runs are over the limit of ${MAX_RUNS}.`)

  const pairRow = pairerFor(columns, {
    experiment,
    tools: [...new Set(toolsIn(experiment, columns).map(({ name }) => name))],
    caseColumns: new Set(cases.map(valuesOf).flatMap(Object.keys)),
    judge: judgeSettings,
    userModel: (own) =>
      own ? within('user', () => parseAgent(layOver(judgeSettings, { model: own })).model) : judge,
  })
  const rows = (cases.length > 0 ? cases : [{}]).map((written, row) =>
    within(`Case ${row + 1}`, () => pairRow(written, row)),
  )
  const pairings = rows.flat()
  const cells = Array.from({ length: repeats }).flatMap((_, repeat) =>
    pairings.map((pairing) => ({ pairing, repeat, key: pairing.keys[repeat] ?? '' })),
  )

  const refusal = misfitOf(experiment) ?? firstRefusal(experiment, pairings)
  return { experiment, start: experiment.start?.log, judge, columns, rows, cells, refusal }
}

/**
 * The grid as the app runs it: blank and refused pairings keep their place in `rows`, and have no
 * cells. It is refused only if a refusal leaves nothing to run.
 */
export function runnablePart(grid: Grid): Grid {
  const { experiment, rows } = grid
  const cells = grid.cells.filter(({ pairing }) => !pairing.isBlank && !pairing.refusal)
  const blocking = cells.length > 0 ? [] : rows.flat().filter(({ isBlank }) => !isBlank)

  return { ...grid, cells, refusal: misfitOf(experiment) ?? firstRefusal(experiment, blocking) }
}

function misfitOf(experiment: Experiment): string | undefined {
  return misfitOfRerun(experiment) ?? misfitIn(experiment)
}

function firstRefusal({ cases }: Experiment, pairings: readonly Pairing[]): string | undefined {
  const refused = pairings.find(({ refusal }) => refusal)
  return refused && (cases.length > 0 ? `Case ${refused.row + 1}: ` : '') + refused.refusal
}

/** Gives a function that pairs a case with each column. Columns with equal outlines share that work. */
function pairerFor(
  columns: readonly Column[],
  grid: GridOutline,
): (written: Case, row: number) => Pairing[] {
  const { experiment } = grid
  const shared = sharedMocks(experiment.mocks)
  const readers = new Map<string, ReturnType<typeof readerFor>>()
  const seen = new Map<string, number>()
  const rerun = rerunStartOf(experiment)

  const prepared = columns.map((column) => {
    const outline = outlineOf(experiment, column)
    const text = stringifyJson(outline)
    const read = readers.get(text) ?? readerFor(grid, outline)

    readers.set(text, read)
    const mocks = { ...shared, simulates: simulatesIn(column) }
    return { column, read, mocks, own: digestOfColumn(experiment, column) }
  })

  return (written, row) =>
    prepared.map(({ column, read, mocks, own }) => {
      const { input, grading, fingerprint } = read(written)
      const print = digest(own + fingerprint)

      // Two variants or cases that are alike still get separate runs, so their keys are numbered.
      const twin = seen.get(print) ?? 0
      seen.set(print, twin + 1)

      const keys = Array.from({ length: experiment.repeats }, (_, n) => `${print}.${twin}.${n}`)
      return { column, row, keys, rerun, sharedMocks: mocks, ...input, ...grading }
    })
}

/** What the keys of pairings that are alike have in common. */
export function printOf({ keys }: Pairing): string | undefined {
  return keys[0]?.split('.')[0]
}

function readerFor(
  grid: GridOutline,
  agent: AgentOutline,
): (written: Case) => FilledCase & { readonly grading: Grading } {
  const fill = fillerFor(grid, agent)
  const gradingOf = graderFor(grid, agent)

  return memoize((written: Case) => {
    const filled = fill(written)
    return { ...filled, grading: gradingOf(written, filled) }
  })
}

/** Stands for all that a column's runs depend on, besides their case. */
function digestOfColumn(experiment: Experiment, { variant, under }: Column): string {
  const { start, mode, fallback, command, fromStep } = experiment
  // As with mocks, a result says whether it used the simulator, so the others outlast that switch.
  const { simulate: _, ...keyed } = under
  const settings = [
    ...[keyed, mode, fallback],
    ...(command ? [command] : []),
    ...(fromStep ? [{ fromStep, kept: rerunStartOf(experiment)?.kept }] : []),
  ]
  const shared = start?.digestWith(settings) ?? digest(canonicalJson([null, ...settings]) ?? '')
  const changes = [variant.agent ?? {}, variant.edits, ...(command ? [variant.replace] : [])]

  return digest(shared, canonicalJson(changes) ?? '')
}
