import { textOf } from '../../log/message'
import { nodeState } from '../../plugins/plan/state'
import { describeModel } from '../../providers/apis'
import { describeSource } from '../../trace/describe'
import {
  type Dialogue,
  type DialogueMessage,
  type DialogueReply,
  type DialogueTurn,
  withImageNotes,
} from './dialogue'

/** Longer than any run of backticks inside, so that the text cannot end it. */
function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}${language}\n${text}\n${fence}`
}

function inline(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>#|]/g, '\\$&')
}

/** A message keeps its own Markdown, but in a quote, and unable to load or run anything. */
function quoted(text: string): string {
  const isActive = /<[a-z!/?]|!\[/i.test(text)
  return isActive ? fenced(text) : text.replace(/^/gm, '> ')
}

export function toMarkdown({ name, config, system, turns, usage }: Dialogue): string {
  const facts = `${inline(describeModel(config))} · ${usage.inputTokens} tokens in · ${usage.outputTokens} out`
  const blocks = [
    `# ${inline(name)}`,
    facts,
    ...(system ? ['## System prompt', fenced(system)] : []),
    ...turns.flatMap(turnBlocks),
  ]

  return `${blocks.join('\n\n')}\n`
}

function turnBlocks({ messages, plan, ending }: DialogueTurn, index: number): string[] {
  const nodes = plan?.nodes.map(
    (node) => `- **${inline(node.id)}** (${nodeState(plan, node)}): ${inline(node.description)}`,
  )

  return [
    `## Turn ${index + 1}`,
    ...(nodes && !plan?.simple ? [nodes.join('\n')] : []),
    ...messages.flatMap(messageBlocks),
    ...(ending ? [`*${inline(ending)}*`] : []),
  ]
}

function messageBlocks(message: DialogueMessage | DialogueReply): string[] {
  if (message.role === 'user')
    return [
      `### ${message.source.kind === 'user' ? 'User' : inline(describeSource(message.source))}`,
      quoted(withImageNotes(message.content)),
    ]

  const [text, reasoning] = [textOf(message.content), textOf(message.content, 'reasoning')]
  const calls = message.calls.flatMap(({ result, ...call }) => [
    `Calls **${inline(call.name)}**:`,
    fenced(call.arguments, 'json'),
    ...(result
      ? [
          `${result.isError ? 'Error' : 'Result'}${result.simulated ? ' (simulated)' : ''}:`,
          fenced(withImageNotes(result.content)),
        ]
      : []),
  ])
  return [
    '### Assistant',
    ...(reasoning ? ['Reasoning:', fenced(reasoning)] : []),
    ...(text ? [quoted(text)] : []),
    ...calls,
  ]
}
