import {
  calculate,
  call,
  numberAfter,
  read,
  type Script,
  type ScriptNode,
  type Work,
} from '../script'

interface Brief {
  readonly nights: number
  readonly budget: number
}

function* readBrief(): Work<Brief> {
  const text = yield* read('brief.md', 'The brief should give the length of the stay.')
  return { nights: numberAfter('nights', text), budget: numberAfter('budget', text) }
}

function* price(city: string, { nights }: Brief): Work<number> {
  const rates = yield* read(`${city.toLowerCase()}.csv`)
  const sum = `${nights} * ${numberAfter('hotel', rates)} + ${numberAfter('flight', rates)}`
  return yield* calculate(sum, `${nights} hotel nights and one return flight.`)
}

function priceNode(city: string): ScriptNode {
  return {
    id: city.toLowerCase(),
    description: `Price the stay in ${city}`,
    depends_on: ['brief'],
    summary: ['Priced', city],
    *work() {
      return `${city} comes to €${yield* price(city, yield* readBrief())}.`
    },
  }
}

function* compare(): Work<{ verdict: string; table: string }> {
  const brief = yield* readBrief()
  const lisbon = yield* price('Lisbon', brief)
  const prague = yield* price('Prague', brief)
  const gap = yield* calculate(`${lisbon} - ${prague}`)

  const winner = gap > 0 ? 'Prague' : 'Lisbon'
  const fit = Math.min(lisbon, prague) <= brief.budget ? 'within' : 'over'
  const lead = gap === 0 ? 'Both cost the same' : `**${winner}** is cheaper by €${Math.abs(gap)}`
  const verdict = `${lead}, and ${fit} the budget of €${brief.budget}.`
  const table = `| City | ${brief.nights} nights and a flight |\n|---|--:|\n| Lisbon | €${lisbon} |\n| Prague | €${prague} |`

  yield* call('write_file', { path: 'trip.md', content: `${verdict}\n` })
  return { verdict, table }
}

export const trip: Script = {
  matches: /^(?=.*lisbon)(?=.*prague)(?=.*cheap)/is,

  plan: {
    reason: 'The two cities can be priced independently, once the brief is known.',
    nodes: [
      {
        id: 'brief',
        description: 'Read the travel brief',
        depends_on: [],
        summary: ['Read', 'the brief'],
        *work() {
          const { nights, budget } = yield* readBrief()
          return `The stay is ${nights} nights, on a budget of €${budget}.`
        },
      },
      priceNode('Lisbon'),
      priceNode('Prague'),
      {
        id: 'compare',
        description: 'Pick the cheaper and save it',
        depends_on: ['lisbon', 'prague'],
        summary: ['Saved', 'the cheaper trip'],
        *work() {
          yield* compare()
          return 'The verdict is in trip.md.'
        },
      },
    ],
  },

  *answer() {
    const { verdict, table } = yield* compare()
    return `${verdict}\n\n${table}`
  },
}
