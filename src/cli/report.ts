import { isSubAgent } from '../formats/sub-agents'
import { stringifyJson } from '../lib/json'
import { Log } from '../log/log'
import { overviewOf } from '../trace/overview'
import { describeFinding, stepsOf } from '../trace/overview/wording'
import { wholeCost } from '../trace/spend'
import { Trace } from '../trace/trace'
import { knownKeys } from './environment'
import { print } from './printing'
import { readSessions } from './read-sessions'
import { type ReportedSession, reportText } from './report-text'

export async function report(path: string, { json }: { json?: boolean }): Promise<void> {
  const keys = knownKeys()
  const sessions: ReportedSession[] = []

  for await (const { info, log } of readSessions(path)) {
    // A finding quotes the start of a text, and could cut a key in two.
    const trace = new Trace(new Log(keys.removeFrom(log.entries())))

    sessions.push({
      id: info.id,
      parent: isSubAgent(info) ? info.parent?.id : undefined,
      title: keys.removeFromStart(info.name || 'Untitled'),
      // A copy holds no slice of a long text, which would keep all of that text in memory.
      overview: structuredClone(overviewOf(trace)),
    })
  }

  const text = json ? stringifyJson({ sessions: sessions.map(asJson) }, 2) : reportText(sessions)
  print(process.stdout, text)
}

function asJson({ id, parent, title, overview }: ReportedSession): object {
  const { steps, spent, elapsedMs, modelMs, toolMs, tools, filesChanged, findings } = overview

  return {
    id,
    parent: parent ?? null,
    title,
    steps,
    inputTokens: spent.inputTokens,
    cachedTokens: spent.cachedTokens,
    outputTokens: spent.outputTokens,
    uncountedRequests: spent.uncounted,
    cost: (spent.priced > 0 ? wholeCost(spent) : undefined) ?? null,
    time: elapsedMs > 0 ? { totalMs: elapsedMs, modelMs, toolMs } : null,
    tools: Object.fromEntries(
      tools.map(({ name, calls, errors, simulated }) => [
        name,
        { calls, errors, ...(simulated > 0 && { simulated }) },
      ]),
    ),
    toolCosts: Object.fromEntries(
      tools.map(({ name, ms, tokens }) => [name, { ms, estimatedTokens: tokens }]),
    ),
    filesChanged,
    findings: findings.map((finding) => ({
      kind: finding.kind,
      steps: stepsOf(finding),
      message: describeFinding(finding),
    })),
  }
}
