import { beforeEach, expect, test } from 'vitest'
import { editEvent } from '../debugger/edits'
import { parseExperiment } from '../formats/experiment-file'
import { textContent } from '../log/message'
import { readLog } from '../storage/read-log'
import { resultsOf } from '../storage/results'
import { backUp, dump, erase, longRun, store, textOfLog } from '../testing/database'
import { experimentService } from '../testing/experiment-service'
import { useLocks } from '../testing/locks'
import { rig } from '../testing/rig'

beforeEach(useLocks)

test('40 reruns add under 10% to storage and to a backup, outlive their session, and go with their experiment', async () => {
  const { db, experiments, model } = await experimentService()
  const r = await longRun(100, { file: { model, limits: { maxSteps: 1000 } } })
  const log = r.cutAfter('tool/result', -1)
  const edit = editEvent(r.agent.state, { kind: 'message', id: 3, content: textContent('New') })
  log.add({ ...edit, seq: log.length, time: 0, input: true })

  const empty = await dump(db)
  const sizes = async () => [(await dump(db)).length, (await backUp(db)).length]
  await store(db, 'a', log)
  const before = await sizes()

  const id = await experiments.fromSession.addFromStop('a', Infinity, 'Test')
  await experiments.run(id, false)
  const results = await resultsOf(db, id)
  expect(results.map(({ output }) => output)).toEqual(Array(40).fill('Done'))
  for (const [place, size] of (await sizes()).entries())
    expect(size).toBeLessThan(1.1 * before[place])

  await erase(db, 'a')
  const run = await readLog(db, results[0].session)
  expect(textOfLog(run).startsWith(textOfLog(r.cutAfter('tool/result', -1)))).toBe(true)

  const copy = await experiments.duplicate(id, 'Copy')
  expect((await experiments.read(copy)).start).toEqual((await experiments.read(id)).start)
  await experiments.remove(copy)

  await experiments.clear(id)
  expect([await db.sessions.count(), (await experiments.shown.summary(id)).estimate.text]).toEqual([
    1,
    expect.stringContaining('40 runs'),
  ])

  await experiments.remove(id)
  expect(await dump(db)).toBe(empty)
})

test('a start that was written another way keeps its text, through an edit too', async () => {
  const { experiments, model } = await experimentService()
  const start = textOfLog((await longRun(1)).agent.log).replaceAll('\n', '\r\n')
  const id = await experiments.add(parseExperiment({ start, prompt: 'Go', agent: { model } }))
  await experiments.save(id, parseExperiment({ prompt: 'Changed' }))

  expect(await experiments.read(id)).toMatchObject({
    start: { text: start },
    settings: { prompt: 'Changed' },
  })
})

test('results that hold a key are not exported', async () => {
  const { experiments, model } = await experimentService()
  const id = await experiments.add(
    parseExperiment({ prompt: 'Use a-key-of-the-users', agent: { model } }),
  )
  await experiments.run(id, false)

  await expect(experiments.exportResults(id)).rejects.toThrow('Not exported')
  await expect(experiments.exportHtml(id)).rejects.toThrow('Not exported')
})

/** Two tabs that show one experiment. The first owns it. */
async function twoTabs(settings) {
  const { db, experiments, model, requests, newTab } = await experimentService()
  const id = await experiments.add(parseExperiment({ prompt: 'Go', agent: { model }, ...settings }))
  const tabs = [{ experiments }, { experiments: newTab() }]

  for (const tab of tabs) await tab.experiments.watch(id, (update) => Object.assign(tab, update))
  const accesses = () => expect.poll(() => tabs.map(({ access }) => access), { timeout: 30_000 })

  await accesses().toEqual(['own', 'elsewhere'])
  return { db, id, requests, tabs, accesses }
}

const LONG = { repeats: 1000, concurrency: 1 }
const runsDone = async ({ experiments }, id) => (await experiments.shown.summary(id)).runs.done
const hasResults = (tab, id) =>
  expect.poll(() => runsDone(tab, id), { timeout: 30_000 }).toBeGreaterThan(0)

test('only the owner changes an experiment, and taking over stops its runs and keeps the finished', async () => {
  const { db, id, tabs, accesses } = await twoTabs(LONG)
  const [first, second] = tabs.map(({ experiments }) => experiments)
  const changed = parseExperiment({ prompt: 'Changed' })
  await expect(second.save(id, changed)).rejects.toThrow('open in another tab')

  const run = first.run(id, false)
  await hasResults(tabs[1], id)
  await second.takeOver(id)

  expect(await run).toContain('another tab took over')
  await accesses().toEqual(['elsewhere', 'own'])
  expect(tabs[1].isChanged).toBe(true)
  expect(await runsDone(tabs[1], id)).toBe((await resultsOf(db, id)).length)

  await second.save(id, changed)
  await expect(first.clear(id)).rejects.toThrow('open in another tab')
  expect((await first.read(id)).settings.prompt).toBe('Changed')
})

test('deleting from another tab stops the runs, and leaves nothing of them', async () => {
  const { db, id, requests, tabs, accesses } = await twoTabs(LONG)
  const run = Promise.allSettled([tabs[0].experiments.run(id, false)])
  await hasResults(tabs[1], id)

  await tabs[1].experiments.remove(id)
  const sent = requests.length
  await run

  await accesses().toEqual(['deleted', 'deleted'])
  expect(requests.length).toBeLessThanOrEqual(sent + 1)
  expect([await db.results.count(), await db.sessions.count(), await db.pages.count()]).toEqual([
    0, 0, 0,
  ])
})

test('an experiment from a stop is not named after words that were edited out', async () => {
  const { db, experiments } = await experimentService()
  const r = rig()
  await r.send('Alice owes money')
  await r.input(
    editEvent(r.agent.state, { kind: 'message', id: 1, content: textContent('A debt') }),
  )
  await store(db, 'a', r.agent.log)

  const id = await experiments.fromSession.addFromStop('a', Infinity, 'Alice owes money')
  expect((await experiments.read(id)).settings.name).toBe('From a stop in A debt')
})
