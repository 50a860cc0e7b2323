import { batchOf, heldCalls } from '../../src/agent/state'
import { debugSlice } from '../../src/debugger/state'
import { expect } from '../app'
import { statusIn } from './agreement'
import { MARKS } from './world'

/*
 * An action is possible `when` the stored state and the open edit allow it, and `run` gives the check of its effect.
 * With an edit open, one that `closes` the edit must ask first, and one that `goesOn` must be refused.
 */

const isPaused = ({ trace }) => debugSlice.of(trace.head).pausedAt !== undefined
const isHeld = ({ isPast, state }) => isPast || statusIn(state) !== 'Running'
const hasTool = ({ state }) => state.config.tools.some(({ name }) => name === 'order')

/** The session gained one such event. From the past, a new fork did. */
const gains =
  (type, text = '', isForked = undefined) =>
  (before, after) => {
    const forks = isForked ?? before.isPast
    expect(after.sessions.length).toBe(before.sessions.length + Number(forks))
    expect(forks ? after.parent.id : after.id).toBe(before.id)

    const gained = after.trace.log
      .eventsIn(forks ? after.parent.length : before.trace.log.length, Infinity)
      .filter((event) => event.input && type.test(event.type))
    expect(gained.filter(({ data }) => JSON.stringify(data).includes(text))).toHaveLength(1)
  }

const addsSession = (before, after) => {
  expect(after.sessions.length).toBe(before.sessions.length + 1)
  expect(after.id).toBe(after.sessions[0].id)
}

const pressing =
  (name, effect) =>
  async ({ app, press }) => {
    await press(app.button(name))
    return effect
  }

async function openOther({ app, press, pick, now }) {
  const { id } = pick(now.sessions.filter((session) => session.id !== now.id))
  await press(app.page.locator(`nav a[href="#session=${id}"]`))
  return (_, after) => expect(after.id).toBe(id)
}

/** Saves the open edit. One that is refused says why, and keeps its text. */
const saving = (name) => async (user) => {
  const { app, now, typed } = user
  const button = app.button(name ?? (now.isPast ? 'Save in a fork' : 'Save'))
  if (!(await button.isVisible())) return

  await user.press(button)
  await expect(app.inspector.locator('form:not(:has([role=alert]))')).toBeHidden()
  if (await app.inspector.getByRole('alert').isVisible()) return

  user.typed = undefined
  return gains(/^(surface\/replace|step\/edit)$/, typed, name ? true : undefined)
}

export const ACTIONS = {
  send: {
    weight: 4,
    goesOn: true,
    async run({ app, press, world }) {
      const text = world.mark()
      await app.field('Message').fill(text)
      await press(app.button('Send'))
      return gains(/^inbox\/add$/, text)
    },
  },
  'end the streams': {
    weight: 3,
    when: ({ world, typed }) => world.streams.size > 0 && !typed,
    run: ({ world }) => world.release(),
  },
  pause: {
    weight: 2,
    when: ({ now: { trace } }) =>
      !debugSlice.of(trace.head).armed && !statusIn(trace.head).startsWith('Paused'),
    run: pressing('Pause', gains(/^debug\/break$/, '', false)),
  },
  continue: {
    weight: 2,
    goesOn: true,
    when: ({ now }) => now.isPast || isPaused(now),
    run: pressing('Continue', gains(/^debug\/resume$/)),
  },
  step: {
    weight: 6,
    goesOn: true,
    when: ({ now }) => !now.isPast && isPaused(now),
    async run({ app }) {
      await app.button('Step').click()
      return gains(/^debug\/resume$/)
    },
  },
  stop: {
    closes: true,
    when: ({ now, typed }) => now.trace.head.turn && (!typed || isPaused(now)),
    run: pressing('Stop', gains(/^agent\/cancel$/, '', false)),
  },
  'answer an approval': {
    weight: 5,
    goesOn: true,
    when: ({ now }) => heldCalls(now.state).length > 0,
    run: (user) => pressing(user.pick(['Approve', 'Deny']), gains(/^approval\/answer$/))(user),
  },
  'run a call with other arguments': {
    weight: 6,
    when: ({ now, typed }) => !typed && isHeld(now) && batchOf(now.state)[0]?.phase === 'announced',
    async run({ app, press, random }) {
      const item = 1000 + random(1000)
      await app.call('order').last().click()
      await app.field('Arguments').fill(`{"item": ${item}}`)
      await press(app.button('Run call'))

      return (before, after) => {
        gains(/^tool\/edit$/, item)(before, after)
        gains(/^debug\/resume$/)(before, after)
      }
    },
  },
  'move the cursor': {
    weight: 3,
    closes: true,
    when: ({ now }) => now.trace.stops.length > 1,
    async run({ app, pick, now }) {
      const [place, { seq }] = pick(
        [...now.trace.stops.entries()].filter(([, s]) => s.seq !== now.at),
      )
      await app.page.getByRole('slider', { name: 'Cursor' }).evaluate(slideTo, place)
      return (_, after) => expect(after.at).toBe(seq)
    },
  },
  'come back to now': {
    closes: true,
    when: ({ now }) => now.isPast,
    run: pressing('Back to now', (_, after) => expect(after.isPast).toBe(false)),
  },
  'type an edit': {
    weight: 4,
    when: ({ now, typed }) => !typed && isHeld(now),
    async run(user) {
      const { app, pick, press, world } = user
      const rows = app.conversation.locator('.talk:not([data-deleted=true])', { hasText: MARKS })
      const row = pick(await rows.all())
      if (!row) return

      await press(row.locator('button.call, [aria-label=Inspect]'))
      await press(app.inspector.getByRole('button', { name: /^Edit (text|reply|result)$/ }))
      user.typed = world.mark()
      await app.inspector.locator('textarea').fill(user.typed)
    },
  },
  'save the edit': { weight: 6, when: ({ typed }) => typed, run: saving() },
  'rerun with the edit': { weight: 3, when: ({ typed }) => typed, run: saving('Rerun from here') },
  'change the prompt': {
    when: ({ now, typed }) => !now.isPast || !typed,
    async run({ app, press, now, random }) {
      const text = `Prompt ${random(1e6)}`
      await app.tab('Agent')
      await expect(app.field('System prompt')).toHaveText(now.state.config.system)
      await app.field('System prompt').fill(text)

      if (now.isPast) await press(app.button('Save in a fork'))
      await app.tab('Conversation')
      return gains(/^session\/config$/, text)
    },
  },
  retry: {
    weight: 3,
    closes: true,
    when: ({ now: { isPast, trace } }) =>
      !isPast && trace.lastBefore(Infinity, 'turn')?.end?.data.reason.kind === 'error',
    run: pressing('Retry', gains(/^debug\/resume$/, '', true)),
  },
  fork: { closes: true, run: pressing('Fork', addsSession) },
  'switch session': {
    weight: 2,
    closes: true,
    when: ({ now }) => now.sessions.length > 1,
    run: openOther,
  },
  'delete and undo': {
    when: ({ now, typed }) => now.sessions.length > 1 && !typed,
    async run({ app, press, now }) {
      const row = app.page.locator('.session-row:has([aria-current])')
      await app.button('Rename or delete', row).click()
      await app.opening(() => press(app.page.getByRole('menuitem', { name: 'Delete' })))
      await press(app.button('Undo'))

      return (before, after) =>
        expect([after.id, after.sessions.length]).toEqual([now.id, before.sessions.length])
    },
  },
  'remove the tool, and undo from another session': {
    when: ({ now, typed }) =>
      !typed && now.sessions.length > 1 && hasTool(now) && !now.isPast && !now.state.turn,
    async run(user) {
      const { app, press, now } = user
      await app.tab('Agent')
      if (!(await app.button('Edit order').isVisible())) await app.section('Tools')
      await app.choose('Actions for order', 'Remove')
      await app.tab('Conversation')
      await app.opening(() => openOther(user))
      await press(app.button('Undo'))

      const toolsIn = ({ sessions }) => sessions.map(({ trace }) => trace.head.config.tools)
      return (before, after) => {
        const { trace } = after.sessions.find(({ id }) => id === now.id)
        expect(trace.log.length).toBeGreaterThan(now.trace.log.length)
        expect(toolsIn(after)).toEqual(toolsIn(before))
      }
    },
  },
  reload: {
    when: ({ typed }) => !typed,
    async run({ app, world, now }) {
      // A session that is cut off in the background is closed only when it is next opened.
      if (world.streams.size > Number(statusIn(now.trace.head) === 'Running')) return

      await app.page.reload()
      return (before, after) => expect([after.id, after.at]).toEqual([before.id, before.at])
    },
  },
}

/** Playwright's `fill` fails if the page refuses the value, as it does when the user keeps an edit. */
function slideTo(slider, place) {
  Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(slider, place)
  slider.dispatchEvent(new Event('input', { bubbles: true }))
}
