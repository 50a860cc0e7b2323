import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { describe, expect, test } from 'vitest'
import { attach, script } from '../../testing/attach'
import { rawProvider } from '../../testing/wire'
import { RunningCommand } from './command'

const PRINT_ARGUMENTS = 'console.log(JSON.stringify(process.argv.slice(1)))'
const STAY = 'setInterval(() => {}, 1e6)'

const isRunning = (id) => /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', id]).stdout)

test('the command has the standard streams, and its code is the exit code', async () => {
  const code = 'process.stdin.pipe(process.stdout); console.error("Aside"); process.exitCode = 7'
  const { child, ended } = attach([], script(code))
  child.stdin.end('Typed')
  const { stderr, ...rest } = await ended

  expect(rest).toEqual({ code: 7, stdout: 'Typed' })
  expect(stderr).toMatch(/^Stepwell is at http:\/\/localhost:\S+\nAside\n.*No request/)
})

test('a value stays in its one argument, and no shell reads any', async () => {
  const value = '$(echo a); "b" {{c}} *'
  const command = script(PRINT_ARGUMENTS, 'x{{a}}', '\\{{a}}', '{{.Name}}', '$HOME', '--port')
  const { stdout } = await attach(['--var', `a=${value}`], command).ended

  expect(JSON.parse(stdout)).toEqual([`x${value}`, '{{a}}', '{{.Name}}', '$HOME', '--port'])
})

test("the variables that are printed name the port that was asked for, and pass the user's proxy by", async () => {
  const { server, origin } = await rawProvider(() => {})
  const { port } = server.address()
  await once(server.close(), 'close')

  const env = { HTTP_PROXY: origin, NO_PROXY: 'a.test, b.test' }
  const { child, said, ended } = attach(['--proxy-port', port], undefined, { env })
  await said(/no_proxy=.*\n/)
  child.kill()

  expect((await ended).stdout.trim().split('\n')).toEqual([
    `export OPENAI_BASE_URL=${origin}/openai/v1`,
    `export OPENAI_API_BASE=${origin}/openai/v1`,
    `export ANTHROPIC_BASE_URL=${origin}/anthropic`,
    'export CLAUDE_CODE_GATEWAY_HINT_HEADERS=1',
    "export NO_PROXY='a.test, b.test,127.0.0.1'",
    "export no_proxy='a.test, b.test,127.0.0.1'",
  ])
})

test('a command with a name to fill waits for the page', async () => {
  const { child, said, ended } = attach([], script(PRINT_ARGUMENTS, '{{city}}'))
  await said(/Fill in \{\{city\}\} in the page/)
  child.kill('SIGINT')

  expect(await ended).toMatchObject({ code: 0, stdout: '' })
})

test.each([
  [['--var', 'a=node'], ['{{a}}'], "not the program's name"],
  [['--var', 'a=1'], ['sh', '-c', 'echo {{a}}'], 'as code'],
  [['--var', 'b=1'], ['agent', '{{a}}'], 'the command has no {{b}}'],
  [['--var', 'a'], ['agent', '{{a}}'], '--var takes a name and a value'],
  [[], ['no-such-program'], 'There is no program "no-such-program".'],
  [[], ['node agent.js'], 'No shell reads it'],
  [['--upstream', 'localhost:1'], ['node'], '--upstream must be a URL'],
  [['--proxy-port', '9', '--upstream', 'http://localhost:9'], ['node'], 'names the proxy itself'],
  [['--step', '2'], ['node'], 'Name it with --from'],
  [['--from', 'a.jsonl'], ['node'], '--from needs --step'],
  [['--from', 'a.jsonl', '--step', '0'], ['node'], 'counted from 1'],
  [['--from', 'a.jsonl', '--step', '1'], ['node'], 'a.jsonl: '],
  [['--out', 'no/folder.jsonl'], ['node'], 'no/folder.jsonl: '],
])('%j %j is a wrong call', async (flags, command, cause) => {
  expect(await attach(flags, command).ended).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(cause),
  })
})

test.each(['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGUSR2'])('the command gets %s', async (signal) => {
  const code = `process.on('${signal}', () => process.exit(9)); console.log('Ready'); ${STAY}`
  const { child, said, ended } = attach([], script(code))
  await said(/Ready/)
  child.kill(signal)

  expect((await ended).code).toBe(9)
})

test('a command that a signal ends gives the code that a shell would', async () => {
  expect((await attach([], script('process.kill(process.pid)')).ended).code).toBe(143)
})

test('stopping ends its children too: one that will not, one that has left its group, and an orphan', async () => {
  const stubborn = `process.on('SIGTERM', () => {}); console.log(process.pid); ${STAY}`
  const code = `
    const { spawn } = require('node:child_process')
    const stdio = 'inherit'
    spawn('node', ['-e', process.argv[1]], { stdio, detached: true })
    spawn('sh', ['-c', 'sleep 100 & echo $!'], { stdio })`
  const command = new RunningCommand(script(code, stubborn), { variables: {}, isCaptured: true })
  const ids = () => command.output.stdout.match(/\d+/g)

  await expect.poll(ids, { timeout: 30_000 }).toHaveLength(2)
  expect(ids().map(isRunning)).toEqual([true, true])
  await command.stop()
  await expect.poll(() => ids().map(isRunning)).toEqual([false, false])
})

// This `script` is util-linux's, which lends a command a terminal.
describe.runIf(process.platform === 'linux')('on a terminal', () => {
  const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`
  const wrap = (words) => ['script', '-qec', `exec ${words.map(quoted).join(' ')}`, '/dev/null']

  test('the command can read it, and attach stays until Ctrl+C', async () => {
    const command = ['sh', '-c', 'read word < /dev/tty; echo "Got $word"; exit 5']
    const { child, said, ended } = attach([], command, { wrap })

    child.stdin.write('it\n')
    await said(/Got it.*Press Ctrl\+C to leave/s)
    child.stdin.write('\x03')
    expect((await ended).code).toBe(5)
  })

  test('Ctrl+C works again after a command that had switched it off is killed', async () => {
    const { child, said, ended } = attach([], ['sh', '-c', 'stty raw; kill -9 $$'], { wrap })

    await said(/Press Ctrl\+C to leave/)
    child.stdin.write('\x03')
    expect((await ended).code).toBe(137)
  })

  test('Ctrl+C reaches the command once', async () => {
    const code = `
      let count = 0
      process.on('SIGINT', () => console.log('Interrupted', ++count))
      process.on('SIGUSR2', () => process.exit(count))
      process.stdin.on('data', () => process.kill(process.ppid, 'SIGUSR2'))
      console.log('Ready')`
    const { child, said, ended } = attach([], script(code), { wrap })

    for (const [cue, keys] of [
      [/Ready/, '\x03'],
      [/Interrupted/, '\n'],
      [/to leave/, '\x03'],
    ]) {
      await said(cue)
      child.stdin.write(keys)
    }
    expect((await ended).code).toBe(1)
  })
})
