import { Marked } from 'marked'
import { count } from '../../../lib/numbers'
import { head, oneLine } from '../../../lib/shorten'
import { type Content, dataUrl, IMAGE_TYPES, imagesOf } from '../../../log/message'
import { glanceAtResult } from '../../../trace/call-text'
import { type Markup, markup } from './markup'

const SHORT = { chars: 400, lines: 6 }
const SHORT_PROSE = { chars: 3000, lines: 50 }
const PREVIEW_CHARS = 160
/** The parser's time is not linear in the worst case. */
const MAX_MARKDOWN_CHARS = 20_000

/** Markdown that can load nothing and link nowhere, and whose HTML is text. */
const markdown = new Marked({
  breaks: true,
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: {
    link: ({ text, href }) => markup`${text}${text !== href && ` (${href})`}`.html,
    image: ({ raw }) => markup`${raw}`.html,
    checkbox: ({ checked }) => (checked ? '☑ ' : '☐ '),
    heading({ tokens }) {
      return `<p><b>${this.parser.parseInline(tokens)}</b></p>`
    },
  },
})

/** Closed, it shows a label, the text's length and its first words. */
export function folded(label: string, text: string, body = markup`<pre>${text}</pre>`): Markup {
  return foldedUnder(oneLine(text.trimStart()), { label, text, body })
}

interface Fold {
  readonly label: string
  readonly text: string
  readonly body: Markup
}

function foldedUnder(gist: string, { label, text, body }: Fold): Markup {
  const preview = head(gist, PREVIEW_CHARS)
  const summary = markup`<b>${label}</b> ${count(text.length, 'character')} · ${preview}`

  return markup`${text !== '' && markup`<details><summary>${summary}</summary>${body}</details>`}`
}

function isLong(text: string, { chars, lines }: typeof SHORT): boolean {
  return text.length > chars || text.split('\n').length > lines
}

/** Arguments or an event's words, which are folded if they are long. */
export function value(label: string, text: string): Markup {
  return isLong(text, SHORT) ? folded(label, text) : markup`<pre><b>${label}</b> ${text}</pre>`
}

/** A call's result. If it is long, it is folded under the line that says most. */
export function result(text: string, hasFailed: boolean): Markup {
  const label = hasFailed ? 'Error' : 'Result'

  return isLong(text, SHORT)
    ? foldedUnder(glanceAtResult(text, hasFailed), {
        label,
        text,
        body: markup`<pre>${text}</pre>`,
      })
    : value(label, text)
}

/** What a user wrote, which is folded if it is very long. */
export function message(text: string): Markup {
  const body = markup`<p class="text" dir="auto">${text}</p>`
  return isLong(text, SHORT_PROSE) ? folded('Message', text, body) : body
}

/** What a model wrote. It is what a reader came for, so it is folded only if it is too long to lay out. */
export function reply(text: string): Markup {
  if (text.length > MAX_MARKDOWN_CHARS) return folded('Reply', text)
  return markup`<div class="reply" dir="auto">${{ html: markdown.parse(text, { async: false }) }}</div>`
}

export function images(content: Content): Markup[] {
  return imagesOf(content)
    .filter(({ mediaType }) => IMAGE_TYPES.includes(mediaType))
    .map((image) => markup`<img alt="Attachment" src="${dataUrl(image)}">`)
}
