import { beforeEach, expect, test } from 'vitest'
import { numbered } from '../experiments/versions'
import { toExport } from '../experiments/workbench/to-export'
import { parseExperiment } from '../formats/experiment-file'
import { withMock } from '../formats/mocks'
import { identityOf, savedExperiment, toSaved } from '../storage/experiments'
import { echo } from '../testing/experiment'
import { experimentService } from '../testing/experiment-service'
import { useLocks } from '../testing/locks'
import { callTool, delta, stream } from '../testing/server'

beforeEach(useLocks)

/** An experiment as the page uses it. */
async function workbench(handle, { agent, ...file }) {
  const { db, experiments, model, requests } = await experimentService(handle)
  const id = await experiments.add(
    parseExperiment({ prompt: '{{q}}', agent: { ...agent, model }, ...file }),
  )
  const read = async () => (await experiments.read(id)).settings
  await experiments.watch(id, () => {})

  const answers = (wanted) =>
    experiments.shown.answers(id, { rows: [0, 1, 2], filter: 'all', picks: {}, ...wanted })

  return {
    ...{ db, id, experiments, requests, read, answers },
    save: (changes) => experiments.save(id, changes),
    setSystem: (system) => experiments.save(id, { agent: { ...agent, model, system } }),
    cell: async (row, column = 'baseline', picks = {}) =>
      (await answers({ picks })).rows.get(row).get(column),
    async run(scope) {
      await experiments.save(id, { versions: numbered(await read()) })
      return experiments.run(id, false, scope)
    },
  }
}

const cases = (...questions) => questions.map((q) => ({ q }))

test("an edited column shows its last version's answers, and the filter goes by them", async () => {
  const w = await workbench(echo, {
    agent: { system: 'One' },
    cases: cases('a', 'b'),
    assert: [{ type: 'contains', value: '| a' }],
  })
  await w.run()
  await w.setSystem('Two')
  await w.run()
  await w.cell(0)

  await w.setSystem('Three')
  expect(await w.cell(0)).toMatchObject({ earlierVersion: 2, result: { output: 'Two | a' } })
  expect((await w.answers({ filter: 'failing' })).matching).toEqual([1])
  expect((await w.experiments.shown.summary(w.id)).runs).toMatchObject({ unrun: 2, done: 0 })
  expect((await w.experiments.shown.summary(w.id)).estimate.basis).toContain('the runs so far')

  await w.setSystem('One')
  expect((await w.cell(0)).earlierVersion).toBeUndefined()
  await w.setSystem('Four')
  expect(await w.cell(0)).toMatchObject({ earlierVersion: 1, result: { output: 'One | a' } })

  expect(await w.experiments.shown.versionScores(w.id, 0)).toMatchObject([
    { number: 1, passes: 1, runs: 2 },
    { number: 2, passes: 1, runs: 2 },
  ])
})

test('a cell begins on its first run, or on a fresh sample', async () => {
  const w = await workbench(echo, { cases: cases('a'), repeats: 3 })
  await w.run()

  expect((await w.cell(0)).repeat).toBe(0)
  expect((await w.answers({ sampled: 2 })).rows.get(0).get('baseline').repeat).toBe(2)
})

test('each filter leaves its rows', async () => {
  const w = await workbench(echo, {
    variants: ['A', 'B'].map((system) => ({ name: system, agent: { system } })),
    cases: [
      { vars: { q: 'same', want: 'same' }, tags: ['easy'] },
      { q: 'worse', want: 'A' },
      { q: 'better', want: 'B' },
      { q: 'never', want: 'C' },
    ],
    assert: [{ type: 'contains', value: '{{want}}' }],
  })
  await w.run()

  const left = async (filter) => (await w.answers({ filter })).matching
  expect(await Promise.all(['differ', 'failing', 'worse', 'tag:easy'].map(left))).toEqual([
    [1, 2],
    [1, 2, 3],
    [1],
    [0],
  ])
})

test('a cell begins on a run that failed, and can be paged', async () => {
  const w = await workbench(
    (response, _, nth) => echo(response, { messages: [{ content: nth }] }),
    {
      cases: cases('a'),
      repeats: 3,
      concurrency: 1,
      assert: [{ type: 'not-equals', value: '2' }],
    },
  )
  await w.run()

  expect(await w.cell(0)).toMatchObject({ passes: 2, runs: 3, repeat: 1, result: { output: '2' } })
  expect((await w.cell(0, 'baseline', { '0 baseline': 2 })).result.output).toBe('3')
})

test('running again drops the outdated runs, and the others go on without a second request', async () => {
  const hold = (response, body) => {
    stream(response).write(delta({ content: `So far ${body.messages[0].content}` }))
  }
  const w = await workbench(hold, {
    agent: { system: 'Old' },
    versions: [{ number: 1, agent: { system: 'Kept' } }],
    variants: [{ name: 'kept', version: 1 }, { name: 'edited' }],
    cases: cases('a', 'b'),
    concurrency: 2,
  })
  const soFar = (column) => expect.poll(async () => (await w.cell(0, column)).soFar?.text)

  const first = w.run()
  await soFar('edited').toBe('So far Old')
  expect(await w.cell(1, 'kept')).toMatchObject({ isQueued: true, soFar: undefined })

  await w.setSystem('New')
  const second = w.run()
  await soFar('edited').toBe('So far New')
  await soFar('kept').toBe('So far Kept')

  await w.experiments.cancel(w.id)
  expect(await Promise.all([first, second])).toEqual(
    Array(2).fill(expect.stringMatching(/^Cancel/)),
  )
  const systems = w.requests.map(({ body }) => JSON.parse(body).messages[0].content)
  expect(systems.sort()).toEqual(['Kept', 'New', 'Old'])
})

test('a run under way whose assertions change is graded by the new ones, and not run twice', async () => {
  let release
  const released = new Promise((resolve) => {
    release = resolve
  })
  const w = await workbench((response, body) => released.then(() => echo(response, body)), {
    cases: cases('a'),
  })

  const first = w.run()
  await expect.poll(() => w.requests.length).toBe(1)
  await w.save({ assert: [{ type: 'contains', value: 'a' }] })
  const second = w.run()
  release()
  await Promise.all([first, second])

  expect(await w.cell(0)).toMatchObject({ passes: 1, runs: 1 })
  expect(w.requests).toHaveLength(1)
})

test('a given result lets the waiting runs go on, and starts no other', async () => {
  const w = await workbench(
    (response, body) =>
      body.messages.at(-1).role === 'tool' ? echo(response, body) : callTool(response, 'ask', {}),
    { agent: { tools: [{ kind: 'manual', name: 'ask' }] }, cases: cases('a') },
  )
  await w.run()
  const { isParked, result } = await w.cell(0)
  expect(isParked).toBe(true)

  await w.save({ cases: cases('a', 'b'), mocks: withMock([], result.waitsFor, { text: 'Yes' }) })
  await w.run('waiting')

  expect((await w.cell(0)).result.output).toContain('Yes')
  expect(w.requests).toHaveLength(2)
})

test('the cap that one run reaches stops them all', async () => {
  const w = await workbench(echo, {
    cases: cases('a'),
    repeats: 9,
    concurrency: 1,
    cap: { tokens: 150 },
  })

  expect(await w.run()).toContain('Stopped at the cap')
  expect(w.requests).toHaveLength(2)
})

test('a blank case is skipped in silence, and a refused one with its reason', async () => {
  const w = await workbench(echo, { cases: [{ q: 'a' }, { q: '' }, { q: 'c', __prefix: 'x' }] })
  await w.run()

  expect(await w.experiments.shown.summary(w.id)).toMatchObject({ refused: 1, runs: { done: 1 } })
  expect((await w.cell(1)).refusal).toBeUndefined()
  expect((await w.cell(2)).refusal).toContain('__prefix')
})

test('an exported file has only the versions that it needs, and is still the same experiment', async () => {
  const w = await workbench(echo, { agent: { system: 'One' }, cases: cases('a') })
  await w.run()
  await w.setSystem('Two')
  await w.save({ variants: [{ name: 'old', version: 1 }, { name: 'new' }] })
  await w.run()

  const exported = toExport(await w.read())
  const identity = identityOf(await savedExperiment(w.db, w.id))
  const other = { ...exported, versions: [{ number: 1, agent: { system: 'Other' } }] }

  expect(exported.versions.map(({ number }) => number)).toEqual([1])
  expect(identityOf(toSaved(exported).saved)).toBe(identity)
  expect(identityOf(toSaved(other).saved)).not.toBe(identity)
})
