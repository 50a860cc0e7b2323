import { parseExperiment } from '../formats/experiment-file'
import { adding, editsReply, fixBench } from './fixes'
import { investigate } from './investigation'
import { calls, MODEL } from './rig'
import { seededRandom } from './seeded-random'

const RULES = ['Follow rule A.', 'Follow rule B.', 'Follow rule C.']
const ASSERT = [{ type: 'contains', value: 'Right' }]
const FILE = { system: 'Answer.', tools: [{ kind: 'mock', name: 'work', result: 'ok' }] }

const proposer = () => editsReply(...RULES.map((rule) => adding(rule)))

/** Fails at `rate`, or at `fixedTo` if that is given and the first suggestion is in the prompt. */
function answer({ system }, rate, fixedTo, random) {
  const isFixed = fixedTo !== undefined && system.includes(RULES[0])
  return random() < (isFixed ? fixedTo : rate) ? 'Wrong' : 'Right'
}

/** Asks for more runs for as long as that is offered. Gives the three verdicts after each time. */
async function verdictsIn(bench, target, isEnough) {
  const looks = []

  for (let request = { kind: 'suggest', target }; ; request = { kind: 'extend' }) {
    const { suggestions, canExtend } = await bench.ask(request)
    looks.push(suggestions.map(({ verdict }) => verdict))
    if (!canExtend || isEnough(looks.at(-1))) return looks
  }
}

/** A real fix is measured until it is recognised. Suggestions that do nothing are measured to the end. */
const endFor = (fixedTo) => (verdicts) => fixedTo !== undefined && verdicts[0] === 'better'

/** Three suggestions for a failed run of two steps, whose second fails at `rate`. */
export async function trialInInvestigation({ rate, fixedTo, seed }) {
  const random = seededRandom(seed)
  const { experiment } = await investigate({
    file: FILE,
    model: ({ messages }) => (messages.length === 1 ? calls(['work']) : 'Wrong'),
    assert: ASSERT,
  })
  const agent = (request) => answer(request, rate, fixedTo, random)

  return verdictsIn(fixBench(experiment, { agent, proposer }), { step: 2 }, endFor(fixedTo))
}

/** Three suggestions for a column whose cases fail at `rates`, after one run of each. */
export async function trialInWorkbench({ rates, fixedTo, seed }) {
  const random = seededRandom(seed)
  const experiment = parseExperiment({
    agent: { ...FILE, model: MODEL },
    prompt: '{{place}}',
    cases: rates.map((_, place) => ({ place: String(place) })),
    assert: ASSERT,
  })
  const agent = (request) => {
    const rate = rates[request.message]
    return answer(request, rate, fixedTo && Math.min(rate, fixedTo), random)
  }
  const bench = fixBench(experiment, { agent, proposer })

  await bench.runGrid()
  return verdictsIn(bench, { column: 'baseline' }, endFor(fixedTo))
}
