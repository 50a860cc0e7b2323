import { calculate, call, numberAfter, type Script } from '../script'

/** For the example experiment. Unless its prompt says to calculate, it goes by a rule of thumb. */
export const convert: Script = {
  matches: /temperature in .* in fahrenheit/i,

  *answer({ request, system }) {
    const city = /temperature in ([^,]+)/i.exec(request)?.[1]
    const celsius = numberAfter('', yield* call('weather', { city }))
    const fahrenheit = /calculat/i.test(system)
      ? yield* calculate(`${celsius} * 9 / 5 + 32`)
      : 2 * celsius + 30

    return `It is ${fahrenheit} °F in ${city}.`
  },
}
