import { type EditTest, experimentAtStop, experimentForEdit } from '../cause/edit-test'
import { type FreeGrade, gradeForFree } from '../cause/expected/free-grade'
import { investigationOf } from '../cause/investigation'
import type { Edit } from '../debugger/edits'
import { agentOn, lacksServer } from '../experiments/workbench/connect'
import {
  addingStep,
  experimentFromStep,
  type TakenStep,
  takeStep,
  takeTurn,
} from '../experiments/workbench/from-step'
import type { Assertion } from '../formats/assertion'
import type { Experiment, Marked } from '../formats/experiment-file'
import { dialogueOf } from '../formats/export/dialogue'
import type { LogFile } from '../formats/log-file'
import { stringifyJson } from '../lib/json'
import type { Log } from '../log/log'
import type { ModelChoice } from '../providers/model'
import type { Environment } from '../sandbox/environment'
import type { Database } from '../storage/database'
import {
  type ExperimentChanges,
  putExperiment,
  readExperiment,
  savedExperiment,
  toSaved,
} from '../storage/experiments'
import { attachmentOf } from '../storage/sessions'
import type { OpenSessions } from './open-sessions'
import { sharedLength } from './shared-length'

/** A step of a session, or with no `step` the user's last request there. With `assert`, the step's whole turn. */
interface StepPlace {
  readonly session: string
  readonly step: number | undefined
  readonly assert?: Assertion[]
}

function take(log: Log, { step, assert }: StepPlace): TakenStep {
  return step && assert ? takeTurn(log, step, assert) : takeStep(log, step)
}

/** An experiment's files are named after it, so it takes the title that the session's exports have. */
function titleOf({ info, log }: LogFile, name: string): string {
  return dialogueOf({ info: { ...info, name }, log }).name
}

/** `connection` is for a model that has no address, as that of an imported log. */
function connected(experiment: Experiment, connection: ModelChoice | undefined): Experiment {
  const isMoved = connection && !experiment.command && lacksServer(experiment)
  return isMoved ? { ...experiment, agent: agentOn(connection, experiment) } : experiment
}

/** Makes experiments and cases of what happened in a session. */
export class SessionExperiments {
  /** The last place that was graded. Its start is slow to make again at each key that is typed. */
  #graded: { readonly key: string; readonly investigation: Experiment } | undefined

  constructor(
    private readonly db: Database,
    private readonly environment: Environment,
    private readonly sessions: OpenSessions,
    private readonly save: (id: string, changes: ExperimentChanges) => Promise<void>,
  ) {}

  /** Only an attached session takes `edit`. */
  async addFromStop(session: string, length: number, name: string, edit?: Edit): Promise<string> {
    const file = await this.#fileOf(session)
    const experiment = experimentAtStop(file, length, await this.#isAttached(session), edit)

    return this.#add({ ...experiment, name: `From a stop in ${titleOf(file, name)}` }, file)
  }

  async addEditTest(
    session: string,
    test: EditTest,
    name: string,
    connection?: ModelChoice,
  ): Promise<string> {
    const file = await this.#fileOf(session)
    const experiment = experimentForEdit(file, test, await this.#isAttached(session))

    return this.#add(
      { ...connected(experiment, connection), name: `My edit to ${titleOf(file, name)}` },
      file,
    )
  }

  async addFromStep(place: StepPlace, name: string, connection?: ModelChoice): Promise<string> {
    const file = await this.#fileOf(place.session)
    const title = titleOf(file, name)
    const experiment = experimentFromStep(
      take(file.log, place),
      place.step === undefined || place.assert ? title : `Step ${place.step} of ${title}`,
    )
    return this.#add(connected(experiment, connection), file)
  }

  /** Gives the new case's number. */
  async addStepAsCase(place: StepPlace, id: string): Promise<number> {
    const taken = take(await this.sessions.log(place.session), place)
    const experiment = await readExperiment(this.db, await savedExperiment(this.db, id))
    const changes = addingStep(experiment, taken)

    await this.save(id, changes)
    return changes.cases.length
  }

  /** How the marked turn does on some assertions. */
  async gradeForFree(marked: Marked, assert: Assertion[]): Promise<FreeGrade> {
    const key = stringifyJson([marked, this.sessions.agent(marked.session)?.log.length])
    if (this.#graded?.key !== key) {
      const file = await this.#fileOf(marked.session)
      this.#graded = { key, investigation: investigationOf(file, marked, assert) }
    }
    return gradeForFree({ ...this.#graded.investigation, assert }, this.environment)
  }

  async #fileOf(id: string): Promise<LogFile> {
    return { info: { id }, log: await this.sessions.log(id) }
  }

  async #isAttached(session: string): Promise<boolean> {
    return (await attachmentOf(this.db, session)) !== undefined
  }

  /** A start shares its stored events with the session. */
  async #add(experiment: Experiment, { info, log }: LogFile): Promise<string> {
    const { start } = experiment
    const source = start && this.sessions.storedPrefix(info.id, sharedLength(log, start.log))

    return (await putExperiment(this.db, toSaved(experiment), source)).id
  }
}
