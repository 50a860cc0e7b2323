import { createTwoFilesPatch } from 'diff'
import { fold } from '../agent/fold'
import { whyNoReplay } from '../debugger/imported'
import { agentIn, readAgentFile } from '../formats/agent-file'
import { isAttachLog } from '../formats/attach-log/read'
import { decodeCut } from '../formats/decode'
import { FileError } from '../formats/file-error'
import { readLogFile } from '../formats/log-file'
import { sameJson, tryJson } from '../lib/json'
import { count } from '../lib/numbers'
import type { Log } from '../log/log'
import { withSettingsOf } from '../providers/model'
import { type ReplayResult, replay, replayChanged } from '../rerun/replay'
import { replayOptions } from '../runtime/open-agent'
import { Trace } from '../trace/trace'
import { environmentFrom } from './environment'
import { readInput } from './files'
import { print } from './printing'
import { warnOfEdits } from './progress'

export async function replayFile(path: string, options: { agent?: string }): Promise<void> {
  const { log, warning } = readInput(path, readReplayable, decodeCut)
  const problem = whyNoReplay(log)
  if (problem) throw new FileError(`${path}: ${problem}`)
  if (warning) print(process.stderr, warning)

  const { requests, difference } = await (options.agent === undefined
    ? replay(log, replayOptions(environmentFrom({})))
    : replayAgent(log, options.agent))

  print(process.stdout, `Reproduced ${count(requests, 'request')}.`)
  if (!difference) return

  const { seq, type, recorded, replayed } = difference
  print(process.stdout, `First difference at event ${seq} (${type}):`)
  print(
    process.stdout,
    createTwoFilesPatch('recorded', 'replayed', `${recorded}\n`, `${replayed}\n`),
  )
  process.exitCode = 1
}

function readReplayable(text: string): ReturnType<typeof readLogFile> {
  if (!isAttachLog(tryJson(text.split('\n', 1).join()))) return readLogFile(text)

  throw new FileError('Your own agent made this log. Run it again with stepwell attach --from.')
}

/** An agent file that names no model of its own is checked on the recorded one, with the file's settings. */
function replayAgent(log: Log, path: string): Promise<ReplayResult> {
  const agent = readInput(path, readAgentFile)
  const recorded = fold(log.events.slice(0, 1), []).config.model
  const model = agent.model.api === 'demo' ? withSettingsOf(agent.model, recorded) : agent.model

  const { tools } = agentIn(fold(log.events, []).config)
  const changed = agent.tools.filter((tool) => !tools.some((old) => sameJson(old, tool)))
  if (changed.length > 0) {
    const names = changed.map(({ name }) => name).join(', ')
    print(process.stderr, `Changed, but not run, since results come from the log: ${names}.`)
  }
  warnOfEdits(new Trace(log).edits.length)

  return replayChanged(log, { ...agent, model }, replayOptions(environmentFrom({})))
}
