import { beforeEach, expect, onTestFinished, test } from 'vitest'
import { editEvent } from '../debugger/edits'
import { parseExperiment } from '../formats/experiment-file'
import { fingerprint } from '../formats/grants'
import { textContent } from '../log/message'
import { readLog } from '../storage/read-log'
import { resultsOf } from '../storage/results'
import { backUp, database, dump, erase, longRun, store, textOfLog } from '../testing/database'
import { answer } from '../testing/experiment'
import { useLocks } from '../testing/locks'
import { serve } from '../testing/server'
import { ExperimentService } from './experiment-service'
import { GrantedEnvironment } from './granted-environment'
import { OpenSessions } from './open-sessions'

beforeEach(useLocks)

async function service() {
  const [db, environment] = [database(), new GrantedEnvironment()]
  const server = await serve((response) => answer(response, 'Done'))
  onTestFinished(server.close)
  environment.grants = {
    secrets: new Map([['origin', 'a-key-of-the-users']]),
    enabled: new Set([fingerprint(server.baseUrl)]),
  }

  const experiments = new ExperimentService(db, environment, new OpenSessions(db, environment))
  return { db, experiments, model: { baseUrl: server.baseUrl, id: 'm' } }
}

test('40 reruns add under 10% to storage and to a backup, outlive their session, and go with their experiment', async () => {
  const { db, experiments, model } = await service()
  const r = await longRun(100, { file: { model, limits: { maxSteps: 1000 } } })
  const log = r.cutAfter('tool/result', -1)
  const edit = editEvent(r.agent.state, { kind: 'message', id: 3, content: textContent('New') })
  log.add({ ...edit, seq: log.length, time: 0, input: true })

  const empty = await dump(db)
  const sizes = async () => [(await dump(db)).length, (await backUp(db)).length]
  await store(db, 'a', log)
  const before = await sizes()

  const id = await experiments.addFromStop('a', Infinity, 'Test')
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
  expect([await db.sessions.count(), await experiments.estimate(id)]).toEqual([
    1,
    expect.stringContaining('40 runs'),
  ])

  await experiments.remove(id)
  expect(await dump(db)).toBe(empty)
})

test('a start that was written another way keeps its text, through an edit too', async () => {
  const { experiments, model } = await service()
  const start = textOfLog((await longRun(1)).agent.log).replaceAll('\n', '\r\n')
  const id = await experiments.add(parseExperiment({ start, prompt: 'Go', agent: { model } }))
  await experiments.save(id, parseExperiment({ prompt: 'Changed' }))

  expect(await experiments.read(id)).toMatchObject({
    start: { text: start },
    settings: { prompt: 'Changed' },
  })
})

test('results that hold a key are not exported', async () => {
  const { experiments, model } = await service()
  const id = await experiments.add(
    parseExperiment({ prompt: 'Use a-key-of-the-users', agent: { model } }),
  )
  await experiments.run(id, false)

  await expect(experiments.exportResults(id)).rejects.toThrow('Not exported')
})
