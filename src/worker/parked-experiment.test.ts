import { beforeEach, expect, onTestFinished, test } from 'vitest'
import { parseExperiment } from '../formats/experiment-file'
import { fingerprint } from '../formats/grants'
import { withMock } from '../formats/mocks'
import { resultsOf } from '../storage/results'
import { database } from '../testing/database'
import { answer } from '../testing/experiment'
import { useLocks } from '../testing/locks'
import { callTool, serve } from '../testing/server'
import { ExperimentService } from './experiment-service'
import { GrantedEnvironment } from './granted-environment'
import { OpenSessions } from './open-sessions'

beforeEach(useLocks)

test('after a reload, a parked run goes on from what was stored', async () => {
  const [db, environment] = [database(), new GrantedEnvironment()]
  const server = await serve((response, { messages }) => {
    const { role, content } = messages.at(-1)
    return role === 'tool' ? answer(response, content) : callTool(response, 'find', { id: 7 })
  })
  onTestFinished(server.close)
  environment.grants = { secrets: new Map(), enabled: new Set([fingerprint(server.baseUrl)]) }

  const newTab = () => new ExperimentService(db, environment, new OpenSessions(db, environment))
  const model = { baseUrl: server.baseUrl, id: 'm' }
  const agent = { model, tools: [{ kind: 'manual', name: 'find' }] }
  const before = newTab()
  const id = await before.add(parseExperiment({ agent, prompt: 'Go' }))
  await before.run(id, false)

  const after = newTab()
  const [{ waitsFor }] = await resultsOf(db, id)
  await after.save(id, { mocks: withMock([], waitsFor, { text: 'Typed' }) })
  await after.run(id, false)

  const [result] = await resultsOf(db, id)
  expect([result.output, result.waitsFor, server.requests.length]).toEqual(['Typed', undefined, 2])

  const kept = await db.sessions.filter(({ deletedAt }) => deletedAt === undefined).primaryKeys()
  expect(kept).toEqual([result.session])
})
