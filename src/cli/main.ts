#!/usr/bin/env node
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander'
import { version } from '../../package.json'
import { DEFAULT_MAX_RUNS } from '../cause/search/plan'
import { EXPORT_NAMES } from '../formats/export/names'
import { FileError } from '../formats/file-error'
import { messageOf } from '../lib/errors'
import { isOfStandardOutput, watchStandardStreams } from './outputs'
import { run } from './run'
import { UsageError } from './usage-error'

const RESET = 'a shell command that undoes what your tools did; it runs before each rerun'

const program = new Command('stepwell')
  .description('A playground and step debugger for LLM agents')
  .version(version)
  .exitOverride()
  .enablePositionalOptions()
  .argument(
    '[file]',
    'a log in any format that convert takes, or a folder of them, to open in the app',
  )
  .option('--port <number>', 'port to serve the app on', parsePort, 4747)
  .option('--no-open', 'do not open the browser')
  .action(async (path, options) => (await import('./server/serve')).serve(path, options))

withConnection(program.command('run'))
  .description('run an agent, one turn for each prompt')
  .argument('[agent]', 'agent file')
  .option('--prompt <text>', 'a message to send; repeat it for more turns', collect)
  .option('--goal <text>', 'after the prompts, work toward this in rounds')
  .option('--ralph <text>', 'as --goal, but each round starts afresh')
  .option('--yes', 'approve every call of a tool that asks first')
  .option('--simulate', 'let a model make up the result of each call that would wait for a person')
  .option('--out <log>', 'write the session log to this file')
  .action(run)

program
  .command('attach')
  .description('debug your own agent, by standing between it and its provider')
  .usage('[options] [-- command...]')
  .argument('[command...]', 'what starts your agent; with none, print the variables to set')
  .option('--upstream <url>', "the provider's base URL, as your client would take it")
  .option('--pause', 'hold the first request until you continue in the page')
  .option('--from <log>', 'answer the steps before --step from this log')
  .option('--step <number>', 'the first step that the provider answers', parseStep)
  .option('--session <id>', 'the session of that log, if it has several')
  .option('--var <name=value>', "fill {{name}} in the command's arguments", collect)
  .option('--reset <command>', RESET, parseReset)
  .option('--out <log>', 'write the log to this file (default: one in .stepwell/)')
  .option('--port <number>', 'port to serve the app on', parsePort, 4747)
  .option('--proxy-port <number>', 'port of the proxy (default: any free one)', parsePort)
  .option('--no-open', 'do not open the browser')
  .passThroughOptions()
  .action(async (command, options) => (await import('./attach/attach')).attach(command, options))

withConnection(program.command('eval'))
  .description('run an experiment, and succeed only if every case passes')
  .argument('<experiment>', 'experiment file')
  .option('--agent <file>', "run this agent file, in place of the experiment's own agent")
  .option('--yes', "allow the experiment's command, and tools that ask first or may change things")
  .option('--upstream <url>', "the base URL of the command's provider, as its client would take it")
  .option('--reset <command>', RESET, parseReset)
  .option('--simulate', 'let a model make up the result of each call that would wait for a person')
  .option('--shard <part/total>', 'run only this part of the cases, such as 2/8', parseShard)
  .option('--out <file>', 'write the results with their logs, as JSON that the app imports')
  .option('--csv <file>', 'write a row for each run')
  .option('--junit <file>', 'write JUnit XML')
  .option('--html <file>', 'write a report with every answer, as one page')
  .action(async (path, options) => (await import('./eval')).evaluate(path, options))

withConnection(program.command('bisect'))
  .description('find the step that made a run fail, by rerunning it from its steps')
  .usage('<log> --assert <json> [options] [-- command...]')
  .argument('<log>', 'a log in any format that the app imports')
  .argument('[command...]', 'what starts your own agent, to rerun that with its real tools')
  .requiredOption('--assert <json>', 'what should have happened; repeat it for more', collect)
  .option('--session <id>', 'the session of the log, if it has several')
  .option('--step <number>', 'grade the turn that has this step (default: the last)', parseStep)
  .option('--max-runs <number>', 'the most reruns to make', wholeUpTo(10_000), DEFAULT_MAX_RUNS)
  .option(
    '--concurrency <number>',
    'reruns at a time (default: 4, or 1 of a command)',
    wholeUpTo(64),
  )
  .option('--cap-cost <dollars>', 'stop once this much is spent (default: 10)', parseDollars)
  .option('--cap-tokens <number>', 'stop after so many tokens', wholeUpTo(1e12))
  .option('--simulate', 'let the model make up the tool results that the log lacks')
  .option('--yes', 'allow the command, and tools that ask first or may change things')
  .option('--upstream <url>', "the base URL of the command's provider, as its client would take it")
  .option('--reset <command>', RESET, parseReset)
  .option('--json', 'print JSON')
  .option('--out <file>', 'write the reruns with their logs, as JSON that the app opens')
  .action(async (path, command, options) => {
    assertAfterDashes(command)
    await (await import('./bisect/bisect')).bisect(path, command, options)
  })

program
  .command('replay')
  .description('check, with no network, that the loop reproduces every request in a log')
  .argument('<log>', 'session log')
  .option('--agent <file>', 'check this agent file against the log, in place of the recorded agent')
  .action(async (path, options) => (await import('./replay')).replayFile(path, options))

program
  .command('convert')
  .description("write a log, ours or another tool's, to standard output in another format")
  .argument('<file>', 'a log in any format that the app imports, or a folder of them')
  .addOption(
    new Option('--to <format>', 'the format to write').choices(EXPORT_NAMES).makeOptionMandatory(),
  )
  .option('--mask <text>', 'replace this text wherever it stands; repeat it for more', collect)
  .action(async (path, options) => (await import('./convert')).convert(path, options))

program
  .command('report')
  .description('print where the tokens and the time of a run went, and what to look at first')
  .argument('<log>', 'a log in any format that the app imports, or a folder of them')
  .option('--json', 'print JSON, with an entry for each session')
  .action(async (path, options) => (await import('./report')).report(path, options))

function withConnection(command: Command): Command {
  return command
    .option('--base-url <url>', 'endpoint of the model; its key is read from STEPWELL_API_KEY')
    .option('--api <name>', 'wire format: openai-chat, openai-responses or anthropic')
    .option('--preset <name>', "provider whose rules to follow (default: the URL's)")
    .option('--model <id>', 'model to ask (default: the scripted demo model)')
    .option(
      '--secret <name=origin>',
      'let tools send the environment variable NAME to this origin',
      collect,
    )
}

function parseShard(text: string): { index: number; count: number } {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? []
  if (index >= 1 && index <= count) return { index, count }
  throw new InvalidArgumentError('Expected a part and a total, such as 2/8.')
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}

function parseStep(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text)
  throw new InvalidArgumentError('Expected the number of a step, counted from 1.')
}

function wholeUpTo(most: number): (text: string) => number {
  return (text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text)
    throw new InvalidArgumentError(`Expected a whole number from 1 to ${most}.`)
  }
}

function parseDollars(text: string): number {
  const dollars = Number(text.replace(/^\$/, ''))
  if (dollars > 0 && Number.isFinite(dollars)) return dollars
  throw new InvalidArgumentError('Expected an amount of US dollars, such as 2.50.')
}

/** A stray word, such as a second log or part of an assertion with no quotes, must not be run as a program. */
function assertAfterDashes(command: readonly string[]): void {
  const dashes = process.argv.indexOf('--')
  const after = dashes < 0 ? 0 : process.argv.length - dashes - 1

  if (command.length > after)
    throw new UsageError(
      `Unexpected "${command[0]}". Give one log, put quotes around an assertion, and put a command after --.`,
    )
}

function parseReset(text: string): string {
  if (text.trim() !== '') return text
  throw new InvalidArgumentError('Expected a command, such as "git restore data/".')
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text)
  throw new InvalidArgumentError('Expected a number from 0 to 65535.')
}

watchStandardStreams()

try {
  await program.parseAsync()
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2
  } else if (!isOfStandardOutput(error)) {
    console.error(`stepwell: ${messageOf(error)}`)
    process.exitCode = error instanceof UsageError || error instanceof FileError ? 2 : 1
  }
}
