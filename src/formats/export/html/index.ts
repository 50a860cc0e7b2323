import { groupBy } from '../../../lib/group-by'
import { describeModel } from '../../../providers/apis'
import { notesOf } from '../../../trace/notes'
import { type Overview, overviewOf } from '../../../trace/overview'
import { SUB_AGENT_COLUMNS, SUB_AGENTS_NOTE } from '../../../trace/overview/wording'
import type { Trace } from '../../../trace/trace'
import type { SessionInfo } from '../../log-file'
import { isSubAgent } from '../../sub-agents'
import type { Dialogue } from '../dialogue'
import { Families, type Family } from '../families'
import type { Writer } from '../writer'
import { Anchors } from './anchors'
import { changesOf } from './changes'
import { conversationOf, type Passage } from './conversation'
import { listed, type Markup, markup } from './markup'
import { overviewSections, table } from './overview'
import { PAGE_END, pageStart } from './page'
import { type ChangeOptions, changeItem, noteItem } from './remarks'
import { folded } from './values'

/** One session, written out but for what needs its sub-agents. It holds nothing of the log. */
interface Report {
  readonly name: string
  readonly anchor: string
  /** The call that started it, if it is a sub-agent. */
  readonly callId: string | undefined
  readonly facts: string
  readonly notes: readonly Markup[]
  readonly changes: readonly Markup[]
  readonly figures: Overview
  readonly overview: Markup
  readonly conversation: readonly Passage[]
}

/** A report for each session, with its sub-agents after it, as one page that has no script and loads nothing. */
export class HtmlWriter implements Writer {
  readonly end = PAGE_END
  readonly #families = new Families<Report>()
  /** By sub-agent: a fork that shares it, and stands in for a starter that is not in the file. */
  readonly #sharers = new Map<string, string>()

  constructor(private readonly options: ChangeOptions) {}

  head(title: string): string {
    return pageStart(title)
  }

  *session(dialogue: Dialogue, place: number, trace: Trace): Generator<string> {
    const { id, parent, subAgents = [] } = dialogue.info
    const report = reportOf(dialogue, trace, new Anchors(trace, place), this.options)
    const size = report.conversation.reduce((sum, { body }) => sum + body.html.length, 0)

    const isUnderParent = isSubAgent(dialogue.info) && this.#families.has(parent?.id)
    const starter = isUnderParent ? parent?.id : this.#sharers.get(id)
    for (const shared of subAgents) this.#sharers.set(shared, id)

    for (const family of this.#families.add(report, { id, starter, size })) yield* articles(family)
  }

  *rest(): Generator<string> {
    for (const family of this.#families.release()) yield* articles(family)
  }

  otherTexts(trace: Trace, info: SessionInfo): string[] {
    const notes = notesOf(trace).map(({ text }) => text)
    const changes = this.options.showsReplaced ? changesOf(trace, info) : []

    return [...notes, ...changes.map(({ before }) => before)]
  }
}

function reportOf(
  { info, name, config, system }: Dialogue,
  trace: Trace,
  anchors: Anchors,
  options: ChangeOptions,
): Report {
  const figures = overviewOf(trace)
  const began = new Date(trace.spans[0]?.start.time || Number.NaN).toJSON()
  const when = began && `${began.slice(0, 16).replace('T', ' ')} UTC`

  return {
    name,
    anchor: anchors.session,
    callId: info.parent?.callId,
    facts: [describeModel(config), when, forkOf(trace, info), 'exported from Stepwell']
      .filter(Boolean)
      .join(' · '),
    notes: notesOf(trace).map((note) => noteItem(note, anchors)),
    changes: changesOf(trace, info).map((change) => changeItem(change, anchors, options)),
    figures: structuredClone(figures),
    overview: overviewSections(figures, trace, anchors),
    conversation: [{ body: folded('System prompt', system) }, ...conversationOf(trace, anchors)],
  }
}

function forkOf(trace: Trace, { parent }: SessionInfo): string | undefined {
  if (!parent?.length) return undefined

  const step = trace.lastBefore(parent.length, 'step')?.step
  return step ? `forked at step ${step}` : 'forked before the first step'
}

function membersOf({ member, children }: Family<Report>): Report[] {
  return [member, ...children.flatMap(membersOf)]
}

/** What the user wrote and changed, in sub-agents too. */
function remarks(family: Family<Report>): Markup {
  const gathered = (kind: 'notes' | 'changes'): Markup[] =>
    membersOf(family).flatMap((report) => {
      const where = report !== family.member && markup`<small>In ${report.name}: </small>`
      return report[kind].map((item) => markup`<li>${where}${item}</li>`)
    })

  return markup`${listed('Notes', gathered('notes'))}${listed('What was changed', gathered('changes'))}`
}

function* articles(family: Family<Report>, starter?: Report): Generator<string> {
  const { member, children } = family
  const subAgents = children.map((child) => child.member)
  const byCall = groupBy(subAgents, ({ callId }) => callId)
  const origin =
    starter && markup`A sub-agent of <a href="#${starter.anchor}">${starter.name}</a> · `

  yield markup`<article id="${member.anchor}"><h1>${member.name}</h1><small>${origin}${member.facts}</small>
${!starter && remarks(family)}
<h2>Overview</h2>${member.overview}${table('By sub-agent', SUB_AGENT_COLUMNS, subAgents, SUB_AGENTS_NOTE)}
<h2>Conversation</h2>\n`.html

  for (const { body, callId } of member.conversation) {
    const started = (callId !== undefined && byCall.get(callId)) || []
    const links = started.map(
      ({ name, anchor }) => markup`<p>Sub-agent: <a href="#${anchor}">${name}</a></p>`,
    )
    yield markup`${body}${links}`.html
  }

  yield '</article>\n'
  for (const child of children) yield* articles(child, member)
}
