export const HEADING = /^ {0,3}(#{1,6}) +(\S.*)/

const OPENING_TAG = /^\s*<([\p{L}_][\p{L}\p{N}_.:-]*)(?:\s[^<>]*)?>/u
const CLOSING_TAG = /<\/([\p{L}_][\p{L}\p{N}_.:-]*)>/gu
const FENCE = /^\s*(```|~~~)[^`]*$/

export interface Section {
  readonly title: string
  /** Counted from 1. */
  readonly line: number
  /** How many sections it lies in. */
  readonly depth: number
}

/** A section that has begun and not ended. A heading has a level, and a tag has a name. */
interface Open {
  readonly level?: number
  readonly tag?: string
}

/** The Markdown headings of a prompt, and the tags that start a line and are closed. Code is left out. */
export function outlineOf(text: string): Section[] {
  const closed = new Set(Array.from(text.matchAll(CLOSING_TAG), ([, tag]) => tag))
  const sections: Section[] = []
  const open: Open[] = []
  let isCode = false

  const begin = (title: string, place: number, section: Open): void => {
    sections.push({ title: title.trim(), line: place + 1, depth: open.length })
    open.push(section)
  }

  for (const [place, line] of text.split('\n').entries()) {
    if (FENCE.test(line)) isCode = !isCode
    if (isCode) continue

    const [, marks, title] = HEADING.exec(line) ?? []
    const [opening, tag] = OPENING_TAG.exec(line) ?? []

    if (marks && title) {
      while ((open.at(-1)?.level ?? 0) >= marks.length) open.pop()
      begin(title, place, { level: marks.length })
    } else if (opening && closed.has(tag)) begin(opening, place, { tag })

    for (const [, ended] of line.matchAll(CLOSING_TAG)) {
      const depth = open.findLastIndex((section) => section.tag === ended)
      if (depth >= 0) open.length = depth
    }
  }
  return sections
}
