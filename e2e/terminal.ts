import { spawn } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { resolve } from 'node:path'
import { commandLine } from '../src/lib/command-line'
import { expect, test } from './app'

/** Starts `stepwell attach` beside the app's server. Only on a terminal does it stay after its command has ended. */
export function attachOnTerminal({ baseURL, cwd }, flags, command) {
  test.skip(process.platform !== 'linux', 'It needs a terminal, from util-linux.')
  mkdirSync(cwd, { recursive: true })

  const port = ['--port', new URL(baseURL).port, '--no-open']
  const words = ['node', resolve('dist/cli/main.js'), 'attach', ...port, ...flags, '--', ...command]
  const child = spawn('script', ['-qec', `exec ${commandLine(words)}`, '/dev/null'], { cwd })
  let said = ''

  child.stdout.on('data', (text) => {
    said += text
  })
  return {
    stop: () => child.kill(),
    async url() {
      await expect.poll(() => said).toContain('http://localhost')
      return /http:\/\/localhost\S+/.exec(said)[0]
    },
  }
}
