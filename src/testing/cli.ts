import { execFile } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { readLogFile } from '../formats/log-file'
import { serve } from './server'

export const BIN = 'dist/cli/main.js'
export const KEY = 'sk-planted-123456'
export const SECRET = 'planted-secret'
export const folder = mkdtempSync(join(tmpdir(), 'stepwell-'))
export const out = join(folder, 'out.jsonl')
process.once('exit', () => rmSync(folder, { recursive: true }))

export function stepwell(...args) {
  const env = { ...process.env, STEPWELL_API_KEY: KEY, OPENAI_API_KEY: 'sk-other', TOKEN: SECRET }
  return new Promise((resolve) => {
    execFile('node', [BIN, ...args], { env }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    )
  })
}

export function agentFile(content) {
  const path = join(folder, 'agent.json')
  writeFileSync(path, content)
  return path
}

export async function model(handle) {
  const server = await serve(handle)
  onTestFinished(server.close)
  return { ...server, flags: ['--base-url', server.baseUrl, '--model', 'm', '--out', out] }
}

export const logged = (type) =>
  readLogFile(readFileSync(out, 'utf8'))
    .log.events.filter((event) => event.type === type)
    .map(({ data }) => data)
