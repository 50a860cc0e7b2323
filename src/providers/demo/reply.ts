import type { ModelRequest } from '../../agent/provider'
import { type Content, callsOf, type Message, textContent, textOf } from '../../log/message'
import { DEMO_REFUSAL } from '../apis'
import { type Script, type ScriptNode, Surprise, type Work } from './script'
import { scripts } from './scripts'
import { simulatedResult } from './simulation'

const ASKS_FOR_EDITS = /^You suggest small edits/

interface Result {
  readonly text: string
  readonly isError: boolean
}

/** The messages of the open turn, starting with its request. */
export function turnOf({ messages }: ModelRequest): readonly Message[] {
  const start = messages.findLastIndex((m) => m.role === 'user' && m.source.via === 'followup')
  return messages.slice(Math.max(0, start))
}

export function scriptFor(request: ModelRequest): Script | undefined {
  const text = textOf(turnOf(request)[0]?.content ?? [])
  return scripts.find(({ matches }) => matches.test(text))
}

export function replyTo(request: ModelRequest): Content {
  switch (request.purpose) {
    case 'decompose':
      return textContent(JSON.stringify(decomposition(scriptFor(request)), null, 1))
    case 'summary': {
      const nodes = scripts.flatMap(({ plan }) => plan?.nodes ?? [])
      const [verb, object] = runningNode(request.messages, nodes)?.summary ?? ['Finished', 'it']
      return textContent(JSON.stringify({ verb, object }))
    }
    case 'simulation':
      return textContent(simulatedResult(request))
    case 'compaction':
      return textContent(totalsIn(request.messages))
    default:
      return mainReply(request)
  }
}

function decomposition(script: Script | undefined): object {
  const dag = (script?.plan?.nodes ?? [])
    .filter(({ later }) => !later)
    .map(({ id, description, depends_on }) => ({ id, description, depends_on }))

  const reason = script?.plan?.reason ?? 'This takes only one piece of work.'
  return { needs_decomposition: dag.length > 0, dag, reason }
}

function runningNode(
  messages: readonly Message[],
  nodes: readonly ScriptNode[],
): ScriptNode | undefined {
  const last = messages.findLast((m) => m.role === 'user' && m.source.plugin === 'plan')
  return nodes.find(({ id }) => last?.role === 'user' && last.source.label === `node ${id}`)
}

function totalsIn(messages: readonly Message[]): string {
  return (allText(messages).match(/^.*total.*\d.*$/gim) ?? ['Nothing of note.']).join('\n')
}

function allText(messages: readonly Message[]): string {
  return messages.map(({ content }) => textOf(content)).join('\n')
}

function mainReply(request: ModelRequest): Content {
  const script = scriptFor(request)
  if (!script) return textContent(DEMO_REFUSAL)

  if (ASKS_FOR_EDITS.test(request.system))
    return textContent(script.edits ? JSON.stringify({ edits: script.edits }) : DEMO_REFUSAL)

  const turn = turnOf(request)
  const situation = {
    system: request.system,
    request: allText(turn.slice(0, 1)),
    heard: allText(turn.slice(1)),
    descriptions: request.tools.map(({ description }) => description).join('\n'),
    calls: turn.flatMap(({ content }) => callsOf(content)),
  }
  const work = runningNode(turn, script.plan?.nodes ?? [])?.work() ?? script.answer(situation)

  const isFinal = request.toolChoice === 'none'
  try {
    const reply = advance(work, resultsIn(turn))
    if (!isFinal || callsOf(reply).length === 0) return reply
    throw new Surprise('I could not finish: a result that I need is missing.')
  } catch (error) {
    if (!(error instanceof Surprise)) throw error
    return textContent((isFinal && script.givingUp) || error.message)
  }
}

/** Feeds the script the results that it has had, up to its first new call or its reply. */
function advance(work: Work, results: Map<string, Result[]>): Content {
  for (let step = work.next(); ; ) {
    if (step.done) return textContent(step.value)

    const { tool: name, input, thought } = step.value
    const text = JSON.stringify(input)
    const result = results.get(`${name} ${text}`)?.shift()

    if (!result) {
      const reasoning: Content = thought ? [{ type: 'reasoning', text: thought }] : []
      return [...reasoning, { type: 'tool-call', id: '', name, arguments: text }]
    }
    if (result.isError)
      throw new Surprise(`I could not go on, because \`${name}\` failed: ${result.text}`)
    step = work.next(result.text)
  }
}

function resultsIn(turn: readonly Message[]): Map<string, Result[]> {
  const calls = new Map(turn.flatMap(({ content }) => callsOf(content)).map((c) => [c.id, c]))
  const results = new Map<string, Result[]>()

  for (const message of turn) {
    if (message.role !== 'tool') continue

    const call = calls.get(message.callId)
    const key = `${call?.name} ${call?.arguments}`
    const result = { text: textOf(message.content), isError: message.isError }
    results.set(key, [...(results.get(key) ?? []), result])
  }
  return results
}
