import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { success } from '../../agent/tool'
import { editEvents } from '../../debugger/edits'
import { configure } from '../../formats/agent-file'
import { textContent } from '../../log/message'
import {
  backUp,
  database,
  dump,
  erase,
  longRun,
  longText,
  store,
  storeFork,
} from '../../testing/database'
import { calls, rig, tool } from '../../testing/rig'
import { LogWriter } from '../log-writer'
import { purgeDeleted } from '../purge'
import { Catalog } from './catalog'
import { Search } from './search'

const NO_PRICES = { connections: [], models: [] }

async function runWith(result) {
  const r = rig({
    tools: [tool('get', { run: () => success(result) })],
    main: [calls(['get']), 'Done.'],
  })
  await r.send()
  return r
}

async function catalogOf(db, ...ids) {
  const catalog = new Catalog(db)
  for (const id of ids) await catalog.read(id, NO_PRICES)
  return catalog
}

async function hitsOf(catalog, query) {
  const search = new Search(catalog, query)
  const left = () => [...catalog.entries.values()].filter((entry) => !search.hasSearched(entry))

  while (left().length > 0) await search.advance(left())
  return Object.fromEntries(search.hits)
}

test('any part of a text is found in any letter case, also by a later visit', async () => {
  const db = database()
  await store(
    db,
    'a',
    (await runWith('Order A-7 costs\n12,900: roundAmount, 退款已完成, ÄRGER 🙂')).agent.log,
  )
  await store(db, 'b', (await runWith('Order A-8 costs 12,000 or 2,900')).agent.log)
  await catalogOf(db, 'a', 'b')

  const later = new Catalog(db)
  await later.loadEntries(['a', 'b'])
  await later.loadFilters()

  for (const query of ['12,900', 'a-7', 'NDAMO', '退', '款已', 'ärger', '🙂', 'costs 12,9', '7'])
    expect(Object.keys(await hitsOf(later, query)), query).toEqual(['a'])
  expect((await hitsOf(later, 'a-7')).a).toMatchObject({
    part: 'result',
    step: 1,
    before: 'Order ',
    match: 'A-7',
  })
  expect(await hitsOf(later, 'A-9')).toEqual({})
})

test('a system prompt is found at the first step that sent it, unless the conversation has the text too', async () => {
  const db = database()
  const r = rig({ file: { system: 'Amounts are in euros.' }, main: ['In euros.', 'Yes.'] })
  await r.send()
  await r.input(configure({ system: 'Amounts are in cents.' }))
  await r.send('Sure?')
  await store(db, 'a', r.agent.log)
  const catalog = await catalogOf(db, 'a')

  expect((await hitsOf(catalog, 'in cents')).a).toMatchObject({ part: 'system', step: 2 })
  expect((await hitsOf(catalog, 'in euros')).a).toMatchObject({ part: 'reply', step: 1 })
})

test('a search finds just the sessions that reading all their text would', async () => {
  const db = database()
  const unit = fc.constantFrom(...'xXq1,éÉ退🙂')
  const sample = (minLength, maxLength, numRuns) =>
    fc.sample(fc.string({ unit, minLength, maxLength }), { numRuns, seed: 1 })

  const texts = sample(20, 40, 20)
  const ids = Object.keys(texts)
  for (const id of ids) await store(db, id, (await runWith(texts[id])).agent.log)
  const catalog = await catalogOf(db, ...ids)

  for (const query of sample(1, 5, 100)) {
    const having = ids.filter((id) => texts[id].toLowerCase().includes(query.toLowerCase()))
    expect(Object.keys(await hitsOf(catalog, query)), query).toEqual(having)
  }
})

test('no match is lost where a long text is cut into blocks', async () => {
  const db = database()
  const text = Array.from({ length: 12_000 }, (_, n) => `<${n}>`).join('')
  await store(db, 'a', (await runWith(text)).agent.log)
  const catalog = await catalogOf(db, 'a')

  const starts = [0, 23_600, 23_799, 23_801, 23_999, 47_599, 47_700, text.length - 200]
  for (const query of starts.map((start) => text.slice(start, start + 200)))
    expect((await hitsOf(catalog, query)).a?.match).toBe(query)
})

test('a search reads only the blocks that may hold the query', async () => {
  const db = database()
  await store(db, 'a', (await longRun(10)).agent.log)
  const catalog = await catalogOf(db, 'a')
  const reading = vi.spyOn(catalog, 'blocks')

  expect((await hitsOf(catalog, 'File 7 ')).a.step).toBe(8)
  expect(reading.mock.calls.flatMap(([, ids]) => ids).length).toBeLessThan(3)
})

test('a fork with an early edit shares the text of its parent, and is found by both wordings', async () => {
  const db = database()
  const { agent } = await longRun(10)
  await store(db, 'parent', agent.log)
  const catalog = await catalogOf(db, 'parent')
  const blocks = await db.textBlocks.count()

  const log = await storeFork(db, 'fork', 'parent', agent.log.length)
  const writer = new LogWriter(db, 'fork', log)
  const { id } = agent.state.surface.items.find(({ message }) => message.role === 'tool')
  const [edit] = editEvents(agent.state, { kind: 'message', id, content: textContent('Mended') })
  log.add({ ...edit, seq: log.length, time: 0, input: true })
  await writer.flush()
  await catalog.read('fork', NO_PRICES)

  expect(blocks).toBeGreaterThan(20)
  expect((await db.textBlocks.count()) - blocks).toBeLessThan(5)
  expect(await hitsOf(catalog, 'mended')).toEqual({ fork: expect.objectContaining({ step: 1 }) })
  expect(await hitsOf(catalog, 'File 0')).toMatchObject({
    parent: { isReplaced: false },
    fork: { isReplaced: true },
  })

  await erase(db, 'parent')
  catalog.keepOnly(new Set(['fork']))
  expect(Object.keys(await hitsOf(catalog, 'File 9'))).toEqual(['fork'])
})

test('the catalog is in no backup, and is erased with its session, earlier readings too', async () => {
  const db = database()
  const empty = await dump(db)
  const r = await runWith('Private')
  await store(db, 'a', r.agent.log)
  const writer = new LogWriter(db, 'a', r.agent.log)
  const catalog = await catalogOf(db, 'a')

  await r.send('More')
  await writer.flush()
  const backup = await backUp(db)
  await catalog.read('a', NO_PRICES)
  expect(await backUp(db)).toBe(backup)

  await erase(db, 'a')
  expect(await dump(db)).toBe(empty)

  await catalog.read('a', NO_PRICES)
  expect(await dump(db)).toBe(empty)
})

test('a purge erases an entry that outlived its session', async () => {
  const db = database()
  await store(db, 'a', (await runWith('Private')).agent.log)
  await catalogOf(db, 'a')
  await db.sessions.delete('a')

  await purgeDeleted(db, 1)
  expect([
    await db.catalog.count(),
    await db.textBlocks.count(),
    await db.blockFilters.count(),
  ]).toEqual([0, 0, 0])
})

test('a session is still searched when storage has no room for its text', async () => {
  const db = database()
  await store(db, 'a', (await runWith(longText('Needle'))).agent.log)
  vi.spyOn(db.textBlocks, 'bulkPut').mockRejectedValue(new Error('Quota exceeded'))

  const catalog = await catalogOf(db, 'a')
  expect(await db.catalog.count()).toBe(0)
  expect(Object.keys(await hitsOf(catalog, 'needle'))).toEqual(['a'])
})
