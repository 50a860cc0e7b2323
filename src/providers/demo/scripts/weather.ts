import { calculate, call, numberAfter, type Script } from '../script'

export const weather: Script = {
  matches: /graz.*fahrenheit/is,

  *answer() {
    const report = yield* call('weather', { city: 'Graz' }, 'I need the temperature first.')
    const celsius = numberAfter('', report)
    const fahrenheit = yield* calculate(`${celsius} * 9 / 5 + 32`)
    return `It is **${fahrenheit} °F** in Graz. The report says: ${report}`
  },
}

export const rateLimit: Script = {
  matches: /weather.*oslo/is,
  rateLimits: 2,

  *answer() {
    return `The report for Oslo says: ${yield* call('weather', { city: 'Oslo' })}`
  },
}
