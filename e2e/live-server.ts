import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { baseUrlSchema } from '../src/providers/base-url'
import { PRESETS, presetIdOf } from '../src/providers/presets'
import { expect, test } from './app'

const { env } = process
const key = env.STEPWELL_API_KEY ?? ''
const baseUrl = baseUrlSchema.safeParse(env.STEPWELL_BASE_URL).data
const preset = presetIdOf({ preset: env.STEPWELL_PRESET, baseUrl })

/** A server that has no preset may speak any format, but only chat is likely. */
export const FORMATS =
  env.STEPWELL_FORMATS?.match(/[\w-]+/g) ??
  (preset === 'custom' ? ['openai-chat'] : PRESETS[preset].apis)

export const CONTEXT_WINDOW = Number(env.STEPWELL_CONTEXT_WINDOW)

export function assertConfigured() {
  if (!baseUrl || !env.STEPWELL_MODEL)
    throw new Error('Set STEPWELL_BASE_URL and STEPWELL_MODEL to the server to test against.')
  if (env.STEPWELL_PRESET && env.STEPWELL_PRESET !== preset)
    throw new Error(`STEPWELL_PRESET must be one of: ${Object.keys(PRESETS).join(', ')}.`)
  if (FORMATS.some((api) => !PRESETS.custom.apis.includes(api)))
    throw new Error(`STEPWELL_FORMATS can list: ${PRESETS.custom.apis.join(', ')}.`)
}

/** An agent on the server, with limits that keep a weak model, and the bill, from running on. */
export function onServer(api, agent, settings = {}) {
  const params = { max_tokens: 2000, ...JSON.parse(env.STEPWELL_PARAMS ?? '{}') }
  const model = { api, preset, baseUrl, id: env.STEPWELL_MODEL, params, ...settings }

  return { ...agent, model, limits: { maxSteps: 6 }, rounds: { maxRounds: 3 } }
}

export const dataOf = (events, type) =>
  events.filter((event) => event.type === type).map(({ data }) => data)

/** Writes a file for this test, and gives its path. */
export function saved(name, content) {
  const path = test.info().outputPath(name)
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content))
  return path
}

export function stepwell(command, ...args) {
  const connection = command === 'replay' ? [] : ['--base-url', baseUrl]
  const run = spawnSync('node', ['dist/cli/main.js', command, ...args, ...connection], {
    encoding: 'utf8',
  })
  console.log(run.stdout, run.stderr)
  return run
}

/** The events of a log that holds no key, and that replays on the command line. */
function checked(path) {
  const log = readFileSync(path, 'utf8')

  // A failure must not print the key. A short one, such as "ollama", can be in a log by chance.
  expect(key.length > 12 && log.includes(key), 'The log holds the key').toBe(false)
  expect(stepwell('replay', path).status).toBe(0)
  return log
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
}

export function runOnCommandLine(agent, ...flags) {
  const out = test.info().outputPath('run.jsonl')
  const { status } = stepwell('run', saved('agent.json', agent), '--out', out, ...flags)

  return { status, events: checked(out) }
}

export async function openInBrowser(app, agent) {
  const { page } = app
  await app.visit()
  await app.load(agent)

  await app.button('Add connection').click()
  await page.getByLabel('Provider').selectOption(PRESETS[preset].name)
  await page.getByLabel('Base URL').fill(baseUrl)
  await page.getByLabel('Format').selectOption(agent.model.api)
  await page.getByLabel('API key').fill(key)
  await page.getByLabel('Model', { exact: true }).fill(agent.model.id)
  await app.button('Test').click()
  expect(await page.getByRole('alert').textContent({ timeout: 120_000 })).toContain('It works')
  await app.button('Save').click()
  await expect(page.getByRole('dialog')).toBeHidden()
}

/** Waits for the session's work to end, and gives its events, once they have replayed here and on the command line. */
export async function finishInBrowser(app) {
  const { page } = app
  await app.turnEnded()
  await expect(app.status).toHaveText('Idle')
  await page.screenshot({ path: test.info().outputPath('screen.png') })
  await expect(page.getByText('This panel failed')).toHaveCount(0)

  const events = checked(saved('session.jsonl', await app.download('Session log')))
  await app.choose('More', 'Replay')
  await app.button('Check this log').click()
  expect(await page.getByRole('alert').textContent()).toContain('with no difference')
  return events
}
