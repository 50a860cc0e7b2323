import { expect, test } from 'vitest'
import { parseAgent, readAgentFile, writeAgentFile } from '../formats/agent-file'
import { parseExperiment, readExperimentFile } from '../formats/experiment-file'
import { Masks } from '../formats/export/mask'
import { backUp, database, restore, store } from '../testing/database'
import { rig } from '../testing/rig'
import { joined } from '../testing/streams'
import { BackupWriter } from './backup'
import { putExperiment, toSaved } from './experiments'
import { storedEntries } from './read-log'

async function filled() {
  const db = database()
  const r = rig()
  const tools = [{ kind: 'mock', name: 'm', result: { account: 48151623 } }]
  const experiment = parseExperiment({
    name: 'On Alice',
    prompt: '{{who}}',
    cases: [{ who: 'ALICE', account: 48151623 }],
    versions: [{ number: 1, agent: { system: 'Help Alice.' } }],
    mocks: [{ tool: 'm', when: { alice: 48151623 }, result: 'Alice' }],
  })

  await r.send('I am aLiCe')
  await store(db, 'a', r.agent.log)
  await db.agents.put({
    name: 'For ALICE',
    savedAt: 48151623,
    file: writeAgentFile(parseAgent({ system: 'Help ALICE.', tools })),
  })

  const { id } = await putExperiment(db, toSaved(experiment))
  await store(db, 'run', r.agent.log, { experiment: id, addedAt: undefined })
  await db.results.put({
    ...{ experiment: id, session: 'run', key: 'k', gradedBy: 'g', status: 'fail' },
    ...{ output: 'Hi Alice', reason: 'No alice', calls: [] },
    checks: [{ holds: false, reason: 'No alice', found: 'it asked for Alice' }],
    turns: [{ user: 'I am Alice', reply: 'Hi Alice' }],
    waitsFor: { name: 'find_alice', arguments: '{"who":"Alice"}' },
    firstReply: { text: 'Hi Alice', calls: [{ name: 'find_alice', arguments: '{"who":"Alice"}' }] },
    unmocked: [{ name: 'find_alice', arguments: '{"who":"Alice"}' }],
    ...{ steps: 1, tokens: 1, ms: 1, from: 0, to: r.agent.log.length },
  })
  return db
}

test('a masked backup holds the strings in no session, agent, experiment or result, and restores', async () => {
  const backup = await backUp(await filled(), ['alice', '48151623'])
  const db = database()
  await restore(db, backup)

  const [[agent], [experiment], [result]] = await Promise.all(
    [db.agents, db.experiments, db.results].map((table) => table.toArray()),
  )
  expect(backup.replace('"savedAt":48151623', '')).not.toMatch(/alice|48151623/i)
  expect(readAgentFile(agent.file).tools[0].result).toEqual({ account: 'MASKED' })
  expect(readExperimentFile(experiment.file).cases).toEqual([{ who: 'MASKED', account: 'MASKED' }])
  expect([agent.name, result.output]).toEqual(['For MASKED', 'Hi MASKED'])
})

test('a masked backup counts each string', async () => {
  const db = await filled()
  const masks = new Masks(['alice', 'Bob'])
  const backup = await joined(
    new BackupWriter(db, (id, from) => storedEntries(db, id, from), masks).lines(),
  )

  expect(masks.report().lines).toEqual([
    `“alice”: masked ${backup.match(/MASKED/g).length} times.`,
    '“Bob”: 0 found.',
  ])
})
