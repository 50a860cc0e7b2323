import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { resolve } from 'node:path'
import { onTestFinished } from 'vitest'
import { BIN, folder, KEY } from './cli'

/** Starts `stepwell bisect` with none of the tester's variables. An object among `words` is an assertion. */
export function startBisect(words, { cwd = folder, env, wrap = (all) => all } = {}) {
  const args = words.flatMap((word) =>
    typeof word === 'string' ? word : ['--assert', JSON.stringify(word)],
  )
  const [program, ...rest] = wrap(['node', resolve(BIN), 'bisect', ...args])
  const child = spawn(program, rest, {
    cwd,
    env: { PATH: process.env.PATH, STEPWELL_API_KEY: KEY, ...env },
  })
  const output = { stdout: '', stderr: '' }

  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text
    })
  onTestFinished(() => child.kill())

  return { child, output, ended: once(child, 'close').then(([code]) => ({ code, ...output })) }
}

export const bisect = (words, options) => startBisect(words, options).ended
