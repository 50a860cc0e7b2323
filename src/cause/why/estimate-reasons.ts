import { forecast } from '../../experiments/running/forecast'
import { describeOutlay } from '../outlay'
import type { Cause } from '../search/cause'
import type { Results } from '../search/stored'
import { baseGridOf, keyOf } from './cells'
import { mostTrials } from './find-reasons'
import type { Reasons } from './reasons'
import { BATCH } from './sampling'
import type { Study } from './study'

/** The bad replies that it takes to find two parts, as fitted to the simulation in the tests. */
const BAD_REPLIES = { fixed: 55, aHalving: 6, aStretch: 4 }
const LEAST = { rate: 0.15, trialsLeft: 20 }

/** What Why will take from here on, in a sentence. */
export async function estimateReasons(
  study: Study,
  results: Results,
  { cause, reasons }: { readonly cause: Cause; readonly reasons: Reasons },
): Promise<string> {
  const most = mostTrials(study)
  const left = Math.max(LEAST.trialsLeft, likelyTrials(study, cause, reasons) - reasons.trials)
  const likely = Math.min(most, Math.round(left / 10) * 10)

  const grid = baseGridOf(study)
  const cells = Array.from({ length: BATCH }).flatMap((_, repeat) =>
    grid.cells.map((cell) => ({
      ...cell,
      key: keyOf(study, { stage: 'pick', leftOut: [], repeat }),
    })),
  )
  const each = await forecast(grid, results, { unrun: cells.slice(0, 1), cells })
  const noun = study.test.by === 'reruns' ? 'rerun' : 'request'
  const judged = study.test.by === 'judge' ? ' Each also takes a short request to the judge.' : ''

  return describeOutlay(noun, { likely, most, each }) + judged
}

function likelyTrials({ parts, field }: Study, cause: Cause, { baseline }: Reasons): number {
  const searched = cause.verdict === 'step' ? cause.before.fails / cause.before.runs : 0.9
  const rate = baseline ? baseline.bad / baseline.runs : searched
  const needed =
    BAD_REPLIES.fixed +
    BAD_REPLIES.aHalving * Math.log2(Math.max(1, parts.length)) +
    BAD_REPLIES.aStretch * (field.stretches.length - 1)

  return needed / Math.max(LEAST.rate, rate || 0)
}
