import open from 'open'
import { commandLine } from '../../lib/command-line'
import { messageOf } from '../../lib/errors'
import { count } from '../../lib/numbers'
import { type Control, openControl } from '../control'
import { environmentFrom } from '../environment'
import { print } from '../printing'
import { UsageError } from '../usage-error'
import { Attachment, type StartOptions } from './attachment'
import { type Ending, namesIn } from './command'
import { NO_REQUEST } from './command-run'
import { type AttachFlags, checkOut, rerunFrom, valuesFrom } from './flags'
import { isOnTerminal, untilOver } from './lifetime'
import { LogOnDisk } from './log-on-disk'
import { Reset } from './reset'
import { Upstreams } from './upstreams'

const HOLD_CHECK_MS = 500

/** Standard output is the command's. */
function say(message: string): void {
  print(process.stderr, `stepwell: ${message}`)
}

/** An agent that retries would have the same thing said over and over. */
function sayingOnce(): (message: string) => void {
  const said = new Set<string>()

  return (message) => {
    if (!said.has(message)) say(message)
    said.add(message)
  }
}

export async function attach(words: string[], flags: AttachFlags): Promise<void> {
  const values = valuesFrom(flags, namesIn(words))
  const upstreams = new Upstreams(process.env, flags.upstream)
  const rerun = await rerunFrom(flags)
  checkOut(flags, words)
  if (flags.reset !== undefined && words.length === 0)
    throw new UsageError('--reset runs before your command is started again. Give that after --.')

  const warn = sayingOnce()
  const log = new LogOnDisk(flags.out, warn)
  const attachment = await Attachment.open({
    command: words.length > 0 ? words : undefined,
    values,
    pause: flags.pause,
    reset: flags.reset === undefined ? undefined : new Reset(flags.reset),
    upstreams,
    port: flags.proxyPort,
    environment: environmentFrom({}),
    warn,
    onSession: (session) => log.follow(session),
  })
  let control: Control | undefined

  try {
    control = await openControl(attachment, flags)
    // The agent's requests pass through this process, so no fault of ours may end it.
    process.on('uncaughtException', (error) => warn(`A fault in Stepwell: ${messageOf(error)}`))

    const over = untilOver(attachment, () => {
      log.flush()
      sayEnded(attachment, log, warn)
      say(
        `It ended with code ${exitCodeOf(attachment)}. The page can run it again. Press Ctrl+C to leave.`,
      )
    })
    await begin(attachment, control, { values, rerun })
    if (flags.open && isOnTerminal()) await open(control.url).catch(() => {})
    await over
  } finally {
    await attachment.close()
    log.flush()
    await control?.pagesCaughtUp()
    await control?.close()
  }

  sayEnded(attachment, log, warn)
  process.exitCode = exitCodeOf(attachment)
}

async function begin(
  attachment: Attachment,
  control: Control,
  options: StartOptions,
): Promise<void> {
  const { rerun, values = {} } = options
  const unfilled = attachment.names.filter((name) => !Object.hasOwn(values, name))
  const waitsForPage = unfilled.length > 0 && !rerun

  print(process.stderr, `Stepwell is at ${control.url}`)
  watchHolds(attachment, control)

  if (waitsForPage)
    return say(
      `Fill in {{${unfilled.join('}}, {{')}}} in the page to start, or choose Open in workbench there to run many cases.`,
    )
  await attachment.start(options)

  if (rerun && 'step' in rerun.from && rerun.from.step > 1) {
    const steps = count(rerun.from.step - 1, 'step')
    say(`The log answers the first ${steps}. Your tools run for the recorded steps too.`)
  }
  if (attachment.command) return

  say('Start your agent with these variables. Press Ctrl+C to leave.')
  for (const [name, value] of Object.entries(attachment.variables))
    print(process.stdout, `export ${name}=${commandLine([value])}`)
}

/** Says so when the agent waits for a user who has no page to continue it in. */
function watchHolds(attachment: Attachment, control: Control): void {
  let wasUnseen = false

  setInterval(() => {
    const isUnseen = Boolean(attachment.runs.at(-1)?.run.isHolding) && !control.hasPage
    if (isUnseen && !wasUnseen)
      say(`Your agent is held, and no page is open. Continue it at ${control.url}`)
    wasUnseen = isUnseen
  }, HOLD_CHECK_MS).unref()
}

function lastEnding({ runs }: Attachment): Ending | undefined {
  const status = runs.at(-1)?.status
  return status?.kind === 'ended' ? status : undefined
}

function exitCodeOf(attachment: Attachment): number {
  return lastEnding(attachment)?.code ?? 0
}

function sayEnded(attachment: Attachment, log: LogOnDisk, tell: typeof say): void {
  const error = lastEnding(attachment)?.error
  const last = attachment.runs.at(-1)

  if (error) tell(error)
  else if (last && attachment.command && last.run.sessions.length === 0) tell(NO_REQUEST)
  else if (log.isWhole) tell(`The log is in ${log.path}`)
}
