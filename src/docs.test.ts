import { execFile, spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { FACT_NAMES } from './debugger/facts'
import { standardPlugins } from './debugger/standard-plugins'
import { stopNames } from './debugger/stops'
import { planGrid } from './experiments/grid'
import { readAgentFile, starterAgent } from './formats/agent-file'
import { ASSERTION_TYPES } from './formats/assertion'
import { eventSchemas } from './formats/entry'
import { experimentSchema, readExperimentFile } from './formats/experiment-file'
import { EXPORT_NAMES } from './formats/export/names'
import { importSessions } from './formats/import'
import { pluginSettings } from './plugins'
import { LISTENERS } from './plugins/user-hooks/names'
import { PRESET_IDS } from './providers/presets'
import { folder } from './testing/cli'
import { storyOf } from './testing/importing'
import { calls, rig } from './testing/rig'
import { say, serve } from './testing/server'
import { FINDING_LABELS } from './trace/overview/findings/finding'

const read = (path) => readFileSync(path, 'utf8')
const matches = (text, pattern) => Array.from(text.matchAll(pattern), ([, found]) => found)
const missingFrom = (page, names) =>
  names.filter((name) => !read(`docs/${page}.md`).includes(`\`${name}\``))

test('every event and hook is listed', () => {
  expect(missingFrom('events', Object.keys(eventSchemas))).toEqual([])
  expect(missingFrom('hooks', Object.keys(LISTENERS))).toEqual([])
})

test('the tools and the hook that are shown work', async () => {
  const blocks = (page, language) =>
    matches(read(`docs/${page}.md`), new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs'))
  const tools = [
    ...blocks('tools', 'json').map((json) => JSON.parse(json)),
    { kind: 'script', name: 'count', code: blocks('tools', 'js')[0] },
  ]
  const file = {
    tools,
    hooks: [{ name: 'h', code: blocks('hooks', 'js')[0] }],
    files: { a: 'One two' },
  }

  const r = rig({ file, main: [calls(['count', { path: 'a' }], ['weather', { city: 'Graz' }])] })
  await r.send()
  expect([r.results(), r.requests[1].system]).toEqual([
    ['{"words":2}', '{"sky":"clear"}'],
    'You have made 2 calls.',
  ])
})

test('the recorder that is shown writes pairs that import', async () => {
  const [code] = matches(read('docs/import-export.md'), /```js\n(.*?)```/gs)
  const server = await serve((response) => say(response, 'Hello'))
  const body = JSON.stringify({ model: 'm', messages: [{ role: 'user', content: 'Hi' }] })
  const use = `await recordingFetch('${server.baseUrl}', { method: 'POST', body: '${body}' })`
  onTestFinished(server.close)

  await promisify(execFile)('node', ['--input-type=module', '-e', code + use], { cwd: folder })
  const [session] = importSessions(readFileSync(join(folder, 'pairs.jsonl'))).sessions
  expect(storyOf(session)).toEqual(['user: Hi', 'assistant: Hello'])
})

test('every export format is listed', () => {
  expect(missingFrom('import-export', EXPORT_NAMES)).toEqual([])
})

test('every kind of finding is listed', () => {
  expect(missingFrom('overview', Object.keys(FINDING_LABELS))).toEqual([])
})

test('every preset is listed', () => {
  expect(missingFrom('providers', PRESET_IDS)).toEqual([])
})

test('every experiment field and assertion is listed, and the experiment that is shown can be planned', () => {
  const [json] = matches(read('docs/experiments.md'), /```json\n(.*?)```/gs)

  expect(missingFrom('experiments', Object.keys(experimentSchema.shape))).toEqual([])
  expect(missingFrom('assertions', ASSERTION_TYPES)).toEqual([])
  expect(planGrid(readExperimentFile(json)).cells).toHaveLength(10)
})

test('every stop and condition variable is listed', () => {
  expect(missingFrom('debugger', [...stopNames(standardPlugins), ...FACT_NAMES])).toEqual([])
})

test('every plugin setting is listed, and has a field in the Agent panel', async () => {
  const { SECTIONS } = await import('./ui/session/agent/sections')
  const fields = SECTIONS.flatMap(({ settings }) => settings).map(({ key, field }) =>
    field ? `${key}.${field}` : key,
  )
  const settings = Object.keys(pluginSettings)
    .filter((key) => !['strategy', 'hooks', 'simulate'].includes(key))
    .flatMap((key) => Object.keys(starterAgent[key]).map((field) => `${key}.${field}`))

  expect(fields).toEqual(expect.arrayContaining(settings))
  expect(missingFrom('agent-file', fields)).toEqual([])
})

test('every rule is cited by a test', () => {
  const tests = readdirSync('src', { recursive: true }).filter((path) => path.endsWith('.test.ts'))
  const cited = tests.flatMap((path) =>
    matches(read(`src/${path}`), /\b([A-Z]\d+)(?=:| and [A-Z]\d)/g),
  )
  const rules = matches(read('docs/loop.md'), /^\| ([A-Z]\d+) /gm)

  expect(rules).toHaveLength(57)
  expect(rules.filter((rule) => !cited.includes(rule))).toEqual([])
})

test('the agent file that is shown can be read', () => {
  const [json] = matches(read('docs/agent-file.md'), /```json\n(.*?)```/gs)
  expect(readAgentFile(json).tools).toHaveLength(2)
})

test('the commands that are shown succeed', () => {
  const outcomes = matches(read('docs/command-line.md'), /^stepwell (.*)$/gm).map((line) => {
    const command = `node dist/cli/main.js ${line.replace(/run\.\w+/g, (name) => join(folder, name))}`
    return spawnSync(command, { shell: true }).status
  })
  expect(outcomes).toEqual([0, 0, 0, 0, 0, 0, 0, 0])
})

test('every link between pages leads somewhere', () => {
  const pages = [
    'README.md',
    ...readdirSync('docs')
      .filter((name) => name.endsWith('.md'))
      .map((name) => `docs/${name}`),
  ]
  const targets = pages.flatMap((page) =>
    matches(read(page), /\]\((?!http)([^)#]+)/g).map((link) => join(dirname(page), link)),
  )

  expect(targets.filter((target) => !existsSync(target))).toEqual([])
})
