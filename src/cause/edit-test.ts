import type { Edit } from '../debugger/edits'
import { promptsRecordedIn } from '../experiments/command/command-prompts'
import { replacementsMadeIn } from '../experiments/command/command-workbench'
import { settingsOf } from '../experiments/overlay'
import { withModel } from '../experiments/workbench/column-model'
import {
  keptTo,
  type Placed,
  withSettings,
  withVariant,
} from '../experiments/workbench/column-settings'
import { countedFrom } from '../experiments/workbench/counted-from'
import {
  asksNothing,
  EDIT_COLUMNS,
  experimentFromAttached,
  experimentFromStop,
  REPEATS,
  withNextMessage,
} from '../experiments/workbench/from-session'
import { turnAround } from '../experiments/workbench/turn-around'
import { agentIn } from '../formats/agent-file'
import type { Assertion } from '../formats/assertion'
import type { Experiment } from '../formats/experiment-file'
import type { LogFile } from '../formats/log-file'
import { answeredRequest } from '../trace/steps'
import { Trace } from '../trace/trace'
import type { Place } from './expected/marking'
import { investigationOf } from './investigation'
import { type AgentEdit, editToTest } from './user-edit'

export interface EditTest {
  readonly place: Place
  readonly assert: Assertion[]
  readonly decisiveStep?: number
  /** How many events a fork has from its parent. */
  readonly forkedAt?: number
}

/** Reruns of a wrong turn, without and with the user's edit. If there is none yet, the second column is ready for one. */
export function experimentForEdit(
  file: LogFile,
  test: EditTest,
  canRunCommand: boolean,
): Experiment {
  const { place, assert, decisiveStep, forkedAt } = test
  const trace = new Trace(file.log)
  const edit = editToTest(trace, place.step, forkedAt)

  if (edit.kind === 'at a stop') {
    const experiment = experimentAtStop(file, edit.length, canRunCommand)
    return { ...experiment, assert: countedFrom(assert, trace, edit.length) }
  }

  const { marked, command, startSession, ...recording } = investigationOf(file, place, assert)
  const fromStep = edit.step ?? decisiveStep ?? turnAround(trace, place.step).steps[0].step
  const reruns = { ...recording, fromStep, variants: EDIT_COLUMNS, repeats: REPEATS }

  const second =
    command && canRunCommand
      ? forCommand({ ...reruns, command, startSession }, file)
      : forOwnLoop(reruns, edit, trace)

  return (edit.drafts.length > 0 ? withVariant(second, { edits: edit.drafts }) : second).experiment
}

/**
 * Runs from a stop, without and with what the user changed there. If the model is asked nothing after
 * it, the turn is run again. An edit by hand can only matter to a further message, so that is asked for.
 */
export function experimentAtStop(
  file: LogFile,
  length: number,
  canRunCommand: boolean,
  edit?: Edit,
): Experiment {
  const experiment = canRunCommand
    ? experimentFromAttached(file, length, '', edit)
    : experimentFromStop(file.log, length, '')
  const edits = experiment.variants.flatMap((variant) => variant.edits ?? [])
  const isByHand = edits.some(({ type }) => type !== 'session/config')
  if (!asksNothing(experiment)) return experiment

  const step = new Trace(file.log).steps.findLast((one) => answeredRequest(one, length))?.step
  if (step && !isByHand)
    return experimentForEdit(file, { place: { step }, assert: [] }, canRunCommand)

  // A command asks for itself, and may well go on after this turn.
  return experiment.command ? experiment : withNextMessage(experiment)
}

/** The first column keeps to the prompts as they are, so that an edit in the workbench changes only the second. */
function withFirstKept(experiment: Experiment): Experiment {
  return keptTo({ experiment, place: 0 }, 1).experiment
}

function forOwnLoop(reruns: Experiment, edit: AgentEdit, trace: Trace): Placed {
  const { config } = trace.past.stateAt(reruns.start?.log.length ?? 0)
  const agent = settingsOf(agentIn({ ...config, ...edit.before }), agentIn(config))
  const { model, ...others } = edit.after

  const second = { experiment: withFirstKept({ ...reruns, agent }), place: 1 }
  const prompted = withSettings(second, others)

  return model ? withModel(prompted, model) : prompted
}

function forCommand(reruns: Experiment, { log }: LogFile): Placed {
  const recorded = promptsRecordedIn([log], {})
  const replace = replacementsMadeIn([log], recorded)
  const second = { experiment: withFirstKept({ ...reruns, recorded }), place: 1 }

  return replace.length > 0 ? withVariant(second, { replace }) : second
}
