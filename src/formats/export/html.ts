import { escapeXml } from '../../lib/xml'
import { type Content, dataUrl, IMAGE_TYPES, imagesOf, textOf } from '../../log/message'
import { describeModel } from '../../providers/apis'
import { describeSource } from '../../trace/describe'
import type { Dialogue, DialogueMessage, DialogueReply, DialogueTurn } from './dialogue'
import { planFigure, timelineFigure } from './html-figures'

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"

const STYLE = `
:root { color-scheme: light dark; font: 14px/1.5 system-ui, sans-serif; --line: light-dark(#d5d9e2, #3d434f); --muted: light-dark(#5c6579, #9ba4b6) }
body { max-width: 860px; margin: auto; padding: 16px }
h1 { font-size: 20px; overflow-wrap: anywhere } h2 { margin-top: 32px; font-size: 16px } h3 { margin: 14px 0 4px; font-size: 13px }
p, pre { margin: 4px 0; white-space: pre-wrap; overflow-wrap: anywhere } pre { font-size: 12px; max-height: 420px; overflow: auto }
small, summary { color: var(--muted) } summary { cursor: pointer; overflow: hidden; text-overflow: ellipsis; white-space: nowrap } img { max-width: 320px }
article { margin: 10px 0 } article:target { outline: 2px solid #7048e8; outline-offset: 4px }
.user { padding: 8px 12px; border-radius: 10px; background: light-dark(#eff1f5, #262a32) }
.call { margin: 6px 0; padding: 6px 10px; border: 1px solid var(--line); border-radius: 6px }
.error { color: light-dark(#bd2727, #ff9191) }
.plan, .timeline { overflow-x: auto } .plan text { font-size: 12px; fill: currentColor } .plan :is(rect, path) { fill: none; stroke: var(--muted) } .plan .done rect { stroke: #2f9e44 }
.timeline { display: flex; gap: 1px; line-height: 20px } .timeline small { padding-right: 8px }
.timeline a { flex-basis: 0; min-width: 3px; height: 16px; border-radius: 3px; background: #7048e8 } .timeline .tool { margin-top: 20px; background: #1098ad } .timeline .error { background: #e03131 }
`

/** One page with no script, which loads nothing. All that a session says is text in it. */
export function htmlHead(title: string): string {
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width"><title>${escapeXml(title)}</title><style>${STYLE}</style></head><body><main>\n`
}

export const HTML_END = '</main></body></html>\n'

export function toHtml({ name, config, system, turns, usage }: Dialogue, index: number): string[] {
  const facts = `${describeModel(config)} · ${usage.inputTokens} tokens in · ${usage.outputTokens} out · exported from Stepwell`

  return [
    `<h1>${escapeXml(name)}</h1><small>${escapeXml(facts)}</small>${folded('System prompt', system)}\n`,
    ...turns.flatMap((turn, place) => turnParts(turn, place, `s${index}-${place}`)),
  ]
}

function turnParts(turn: DialogueTurn, index: number, anchor: string): string[] {
  const { plan, messages, ending } = turn

  return [
    `<h2>Turn ${index + 1}</h2>${plan && !plan.simple ? planFigure(plan) : ''}${timelineFigure(turn, anchor)}<h3>Conversation</h3>\n`,
    ...messages.map(
      (message, place) => `<article id="${anchor}-${place}">${messageHtml(message)}</article>\n`,
    ),
    ending ? `<p class="error">${escapeXml(ending)}</p>\n` : '',
  ]
}

function messageHtml(message: DialogueMessage | DialogueReply): string {
  const text = textOf(message.content)
  const body = `<p dir="auto">${escapeXml(text)}</p>${imageHtml(message.content)}${editMark(message)}`

  if (message.role === 'user')
    return message.source.kind === 'user'
      ? `<div class="user">${body}</div>`
      : folded(describeSource(message.source), text) + editMark(message)

  const calls = message.calls.map(({ result, ...call }) => {
    const outcome = result
      ? `<pre class="${result.isError ? 'error' : ''}">${result.isError ? 'Error:' : '→'} ${escapeXml(textOf(result.content))}</pre>${imageHtml(result.content)}`
      : ''
    return `<div class="call"><pre><b>${escapeXml(call.name)}</b> ${escapeXml(call.arguments)}</pre>${outcome}${editMark(call)}</div>`
  })
  const step = message.step ? `<small>Step ${message.step}</small>` : ''
  return step + folded('Reasoning', textOf(message.content, 'reasoning')) + body + calls.join('')
}

function editMark({ isEdited }: { readonly isEdited: boolean }): string {
  return isEdited ? '<mark>edited</mark>' : ''
}

function folded(title: string, text: string): string {
  return (
    text &&
    `<details><summary>${escapeXml(title)}</summary><p dir="auto">${escapeXml(text)}</p></details>`
  )
}

function imageHtml(content: Content): string {
  return imagesOf(content)
    .filter(({ mediaType }) => IMAGE_TYPES.includes(mediaType))
    .map((image) => `<img alt="Attachment" src="${escapeXml(dataUrl(image))}">`)
    .join('')
}
