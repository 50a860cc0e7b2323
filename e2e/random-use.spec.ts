import fc from 'fast-check'
import { serve } from '../src/testing/server'
import { expect, test } from './app'
import { doubleClick } from './press'
import { ACTIONS } from './random-use/actions'
import { expectPastKept, expectRequests, expectScreen } from './random-use/agreement'
import { readStored } from './random-use/stored'
import { createWorld, orderTool } from './random-use/world'

const RUNS = Number(process.env.BROWSER_RUNS ?? 2)
const SEED = Number(process.env.PROPERTY_SEED ?? 4747)
const ACTIONS_IN_A_RUN = 40

/** Gives a function that draws whole numbers below a bound. */
function seeded(seed) {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 2000 })
  return (bound) => numbers.pop() % bound
}

function createUser(app, world, random) {
  const pick = (list) => list[random(list.length)]
  const press = (control) => (random(3) === 0 ? doubleClick(control) : control.click())
  const user = { app, world, random, pick, press, logged: new Map(), asked: 0, discards: false }

  app.page.on('dialog', (question) => {
    user.asked++
    return user.discards ? question.accept() : question.dismiss()
  })
  return user
}

function chooseAction(user) {
  const possible = Object.entries(ACTIONS).filter(([, { when }]) => !when || when(user))
  return user.pick(possible.flatMap((entry) => Array(entry[1].weight ?? 1).fill(entry)))
}

const lengthsIn = ({ id, at, sessions }) => [id, at, sessions.map(({ trace }) => trace.log.length)]
const changesNothing = (before, after) => expect(lengthsIn(after)).toEqual(lengthsIn(before))

async function act(user, { run, closes, goesOn }) {
  const { app, now: before, typed } = user
  const mustAsk = Boolean(typed && closes)
  Object.assign(user, { asked: 0, discards: mustAsk && user.random(2) === 0 })

  const effect = await run(user)
  const isHeldBack = typed && (goesOn || (closes && !user.discards))
  if (user.discards) user.typed = undefined

  await expect(async () => {
    user.now = await readStored(app.page)
    expect(user.asked, 'questions asked').toBe(Number(mustAsk))
    ;(isHeldBack ? changesNothing : effect)?.(before, user.now)

    expectPastKept(before, user.now)
    expectRequests(user, user.now)
    await expectScreen(user, user.now)
  }).toPass({ timeout: 20_000, intervals: [50, 100, 250] })

  const editor = app.inspector.locator('textarea')
  await (user.typed ? expect(editor).toHaveValue(user.typed) : expect(editor).toBeHidden())
}

for (let seed = SEED; seed < SEED + RUNS; seed++) {
  test(`the screen, the stored logs and the requests agree after each random action, seed ${seed}`, async ({
    app,
    page,
  }) => {
    test.slow()
    const world = createWorld(seeded(-seed))
    const { origin, baseUrl, requests, close } = await serve(world.handle)

    await app.visit()
    await app.load({ model: { baseUrl, id: 'm' }, tools: [orderTool(origin)] })
    await app.review()
    const user = createUser(app, world, seeded(seed))
    Object.assign(user, { requests, now: await readStored(page) })

    try {
      for (let n = 1; n <= ACTIONS_IN_A_RUN; n++) {
        const [name, action] = chooseAction(user)
        await test.step(`${n}: ${name}`, () => act(user, action))
      }
    } finally {
      await close()
    }
  })
}
