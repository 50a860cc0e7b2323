import type { Edit } from '../debugger/edits'
import { stopOf } from '../experiments/command/command'
import { agentOn, lacksServer } from '../experiments/workbench/connect'
import { experimentFromAttached, experimentFromStop } from '../experiments/workbench/from-session'
import { addingStep, experimentFromStep, takeStep } from '../experiments/workbench/from-step'
import { dialogueOf } from '../formats/export/dialogue'
import type { ModelChoice } from '../providers/model'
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

/** A step of a session, or with no `step` the user's last request there. */
interface StepPlace {
  readonly session: string
  readonly step: number | undefined
}

/** Makes experiments and cases of what happened in a session. */
export class SessionExperiments {
  constructor(
    private readonly db: Database,
    private readonly sessions: OpenSessions,
    private readonly save: (id: string, changes: ExperimentChanges) => Promise<void>,
  ) {}

  /** Its files are named after it, so it takes the title that the session's exports have. Only an attached session takes `edit`. */
  async addFromStop(
    session: string,
    length: number,
    sessionName: string,
    edit?: Edit,
  ): Promise<string> {
    const log = await this.sessions.log(session)
    const title = dialogueOf({ info: { id: session, name: sessionName }, log }).name
    const name = `From a stop in ${title}`

    const isAttached = (await attachmentOf(this.db, session)) !== undefined
    const experiment = isAttached
      ? experimentFromAttached({ info: { id: session }, log }, length, name, edit)
      : experimentFromStop(log, length, name)
    const shared = isAttached && experiment.start ? stopOf(experiment.start.log) : log.length
    const source = this.sessions.storedPrefix(session, shared)

    return (await putExperiment(this.db, toSaved(experiment), source)).id
  }

  /** `connection` is for a model that has no address, as that of an imported log. */
  async addFromStep(
    { session, step }: StepPlace,
    sessionName: string,
    connection?: ModelChoice,
  ): Promise<string> {
    const log = await this.sessions.log(session)
    const title = dialogueOf({ info: { id: session, name: sessionName }, log }).name
    const experiment = experimentFromStep(
      takeStep(log, step),
      step === undefined ? title : `Step ${step} of ${title}`,
    )
    const isMoved = connection && lacksServer(experiment)
    const moved = isMoved ? { ...experiment, agent: agentOn(connection, experiment) } : experiment

    return (await putExperiment(this.db, toSaved(moved))).id
  }

  /** Gives the new case's number. */
  async addStepAsCase({ session, step }: StepPlace, id: string): Promise<number> {
    const taken = takeStep(await this.sessions.log(session), step)
    const experiment = await readExperiment(this.db, await savedExperiment(this.db, id))
    const changes = addingStep(experiment, taken)

    await this.save(id, changes)
    return changes.cases.length
  }
}
