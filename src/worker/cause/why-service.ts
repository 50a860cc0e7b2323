import { causeOf } from '../../cause/search/cause-of'
import { describeTest } from '../../cause/why/bad-reply'
import { baseGridOf } from '../../cause/why/cells'
import { estimateReasons } from '../../cause/why/estimate-reasons'
import { findReasons, mostTrials } from '../../cause/why/find-reasons'
import type { Part } from '../../cause/why/parts'
import { type Reasons, reasonsIn } from '../../cause/why/reasons'
import { studyOf } from '../../cause/why/study'
import { type Needs, needsOf } from '../../experiments/running/needs'
import { head } from '../../lib/shorten'
import type { Model } from '../../log/request'
import type { Investigations } from './investigations'

const OUTLINE_CHARS = 200

/** All that the panel shows of Why. */
export interface ShownWhy {
  readonly step: number
  /** Each trial is a whole rerun, and not one request. */
  readonly isWhole: boolean
  readonly model: Model
  /** The run is of a command, and our own loop sends the requests in its place. */
  readonly replacesCommand: boolean
  readonly prompt: string
  /** With only the start of each text. Those in `reasons` are whole. */
  readonly parts: readonly Part[]
  /** How the bad reply is told, in a sentence. */
  readonly test: string
  readonly reasons: Reasons
  readonly estimate: string
  readonly mostTrials: number
  readonly needs: Needs
}

/** Finds the parts of the decisive step's context that the bad reply depends on. */
export class WhyService {
  constructor(private readonly investigations: Investigations) {}

  /** Nothing unless the search for the cause has an answer. */
  async read(id: string): Promise<ShownWhy | undefined> {
    const { experiment, store } = await this.investigations.open(id)
    const { results } = store
    const cause = causeOf(experiment, results)
    const study = studyOf(experiment, results, cause)
    if (!study) return undefined

    const grid = baseGridOf(study)
    const reasons = reasonsIn(study, results)
    return {
      reasons,
      step: study.step,
      isWhole: study.test.by === 'reruns',
      replacesCommand: Boolean(experiment.command) && !study.experiment.command,
      model: grid.columns[0]?.agent.model ?? grid.judge,
      prompt: study.prompt,
      parts: study.parts.map((part) => ({ ...part, text: head(part.text, OUTLINE_CHARS) })),
      test: describeTest(study.test),
      estimate: await estimateReasons(study, results, { cause, reasons }),
      mostTrials: mostTrials(study),
      needs: needsOf(grid, study.test.by === 'judge' ? [grid.judge] : []),
    }
  }

  async run(id: string, isApproved: boolean): Promise<void> {
    await this.investigations.withTrials(id, isApproved, findReasons)
  }
}
