import * as z from 'zod'
import { asTemplate } from '../../agent/prompt'
import type { CommandJob } from '../../attach/command-job'
import type { AttachmentSummary } from '../../attach/control-messages'
import { whyNotFillable } from '../../attach/fillable'
import { attachOf } from '../../debugger/imported'
import { kindOf } from '../../formats/assertion'
import { type Experiment, modelChangeSchema, type Variant } from '../../formats/experiment-file'
import { firstIssue } from '../../lib/errors'
import { sameJson } from '../../lib/json'
import type { Log } from '../../log/log'
import { leavingEvent } from '../../rerun/fork'
import { layOver, type Settings } from '../overlay'
import { placeholdersOf } from '../variables'

export const DEFAULT_TIMEOUT_MS = 600_000

const variablesSchema = z.record(z.string(), z.unknown()).catch({})

/** What only one of the two kinds of experiment can do, asked of the other. */
export function misfitIn(experiment: Experiment): string | undefined {
  const { command, agent, variants, timeoutMs } = experiment

  if (!command) {
    const replacing = variants.find(({ replace }) => replace)
    if (replacing)
      return `Variant "${replacing.name}": "replace" changes the requests of a "command", and there is none. Give the variant its own agent.system.`
    return timeoutMs ? '"timeoutMs" limits a "command", and there is none.' : undefined
  }

  const layers = variants.map(({ name, agent: own }) => ({ own, place: `Variant "${name}": ` }))
  const misfits = [{ own: agent, place: '' }, ...layers].flatMap(({ own = {}, place }) => {
    const misfit = misfitInSettings(own, command)
    return misfit ? place + misfit : []
  })
  return whyNotFillable(command) ?? misfitInFields(experiment) ?? misfits[0]
}

function misfitInFields(experiment: Experiment): string | undefined {
  const { prompt, mode, ablate, fallback, mocks, start, variants, fromStep, assert } = experiment

  if (prompt.trim() !== '')
    return 'A command is sent no "prompt". Put {{name}} in one of its arguments.'
  if (mode === 'reply') return 'A command runs to its end, so "mode" cannot be "reply".'
  if (ablate) return '"ablate" cannot apply to a command. Drop a paragraph with "replace".'
  if (fallback !== undefined) return 'A command runs its own tools, so it takes no "fallback".'
  if (mocks?.length) return 'A command runs its own tools, so it takes no "mocks".'
  if (fromStep && assert.some((assertion) => kindOf(assertion).type === 'cost'))
    return 'The kept steps of a command cost nothing, so its reruns cannot be graded by "cost".'

  const edited = start ? undefined : variants.find(({ edits }) => edits)
  return edited && `Variant "${edited.name}": "edits" are made at a "start", and there is none.`
}

function misfitInSettings(settings: Settings, command: readonly string[]): string | undefined {
  const { model = {}, variables, ...others } = settings
  const [other] = Object.keys(others)
  if (other)
    return `agent.${other} cannot apply to a command. Change its prompts and tool descriptions with "replace".`

  const names = placeholdersOf(command)
  const unused = Object.keys(variablesSchema.parse(variables)).find((name) => !names.includes(name))
  if (unused) return `agent.variables has ${unused}, and the command has no {{${unused}}}.`

  const { error } = modelChangeSchema.safeParse(model)
  const [issue] = error?.issues ?? []
  if (issue?.code !== 'unrecognized_keys') return error && `agent.model.${firstIssue(error)}.`

  return `agent.model.${issue.keys[0]} cannot apply to a command, which keeps its own provider. Only id, params and price can. Its server is named by --upstream, and the judge's by "judge".`
}

export function jobFor(experiment: Experiment, variant: Variant): CommandJob {
  const { agent, start, timeoutMs = DEFAULT_TIMEOUT_MS } = experiment
  const { replace = [], edits = [] } = variant
  const model = modelChangeSchema.optional().parse(layOver(agent, variant.agent).model)

  return {
    overlay: { replace, model },
    stop: start && { length: stopOf(start.log), edits },
    timeoutMs,
  }
}

/** A start is a fork, and what the fork added is not in the recording. */
function stopOf(start: Log): number {
  return leavingEvent(start)?.seq ?? start.length
}

/** The command that an attached log came from, with nothing in it to fill. */
export function commandOf(log: Log): string[] | undefined {
  return attachOf(log)?.command?.map(asTemplate)
}

/** Whether that `stepwell attach` can run an experiment: its command was typed there, and any stop is in a run of it. */
export function isRunBy(
  { command, start, startSession }: Experiment,
  attached: AttachmentSummary | undefined,
): boolean {
  if (!command || !attached?.command) return false
  if (!start) return sameJson(command, attached.command)

  const sessions = attached.runs.flatMap((run) => run.sessions)
  const hasSession = sessions.some(({ info }) => info.id === startSession)
  return hasSession && sameJson(command, commandOf(start.log))
}

/** The command with a `{{name}}` for its input, as an example of how to attach it. */
export function withPlaceholder(command: readonly string[]): string[] {
  const isInput = command.length > 1 && /\s/.test(command.at(-1) ?? '')
  return [...(isInput ? command.slice(0, -1) : command), '{{question}}']
}
