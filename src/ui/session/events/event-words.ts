import type { EventType, LogEvent } from '../../../log/events'
import { textOf } from '../../../log/message'
import { glance, glanceAtResult } from '../../../trace/call-text'
import { describeEvent } from '../../../trace/describe'
import { isFailure } from '../../../trace/failure'
import { markOf } from '../../../trace/marks'
import type { Span } from '../../../trace/span'

/** What happened, and the particulars if there are any. */
export interface EventWords {
  readonly lead: string
  readonly detail: string
}

/** Events that these words say all of. */
const SENTENCES: Partial<Record<EventType, string>> = {
  'inbox/wake': 'Waiting messages go on',
  'turn/stopping': 'Nothing is left to do',
  'request/ready': 'Request is ready',
}

/** What goes before an event's description. */
const LEADS: Partial<Record<EventType, string>> = {
  'inbox/add': 'Message arrives',
  'inbox/remove': 'Message withdrawn',
  'turn/halt': 'Turn halts',
  'turn/end': 'Turn ends',
  'user/message': 'Message',
  'assistant/message': 'Model replies',
  'request/header': 'Prompt and tools set',
  'request/error': 'Request fails',
  'request/reply': 'Side reply',
  'request/usage': 'Tokens spent',
  'plan/intro': 'Node begins',
  'debug/pause': 'Paused',
}

const DECISIONS = {
  allow: 'may run',
  deny: 'is denied',
  ask: 'waits for approval',
  wait: 'waits for your result',
  answer: 'is answered without running',
  simulate: 'is to be simulated',
}

/** An event for a reader who does not know the types. `span` is the one that owns it. */
export function wordsOf(event: LogEvent, span?: Span): EventWords {
  const tool = span?.kind === 'call' ? span.start.data.name : 'The tool'
  const said = (lead: string, detail = ''): EventWords => ({ lead, detail })
  const { type, data } = event

  switch (type) {
    case 'inbox/claim':
      return said(data.ids.length > 0 ? 'Agent takes its input' : 'No new input')
    case 'turn/start':
      return said(`Turn ${data.turn} begins`)
    case 'step/start':
      return said(`Step ${span?.step ?? data.step} begins`, data.final ? 'with tools off' : '')
    case 'step/end':
      return said(`Step ${span?.step ?? data.step} ends`)
    case 'request/start':
      return said('Request goes out', data.purpose === 'main' ? '' : data.purpose)
    case 'import/record':
      return said(data.unread ? 'Unread record' : 'Other record', data.name)
    case 'tool/call':
      return said(`Call of ${data.name}`, glance(data.arguments))
    case 'tool/decision':
      if (data.decision.kind === 'answer' && data.decision.simulated)
        return said(`${tool} gets a simulated result`)
      return said(
        `${tool} ${DECISIONS[data.decision.kind]}`,
        data.decision.kind === 'deny' ? data.decision.reason : '',
      )
    case 'tool/start':
      return said(`${tool} starts`)
    case 'tool/output':
    case 'tool/result': {
      const hasFailed = isFailure(data)
      const [verb, noun] = hasFailed ? ['fails', 'Error'] : ['returns', 'Result']
      const lead = type === 'tool/output' ? `${tool} ${verb}` : `${noun} of ${tool}`
      return said(
        data.simulated ? `${lead} (simulated)` : lead,
        glanceAtResult(textOf(data.content), hasFailed),
      )
    }
  }

  if (Object.hasOwn(SENTENCES, type)) return said(SENTENCES[type] ?? type)

  const description = describeEvent(event)
  const lead = Object.hasOwn(LEADS, type) ? LEADS[type] : markOf(event)?.title
  return lead && !description.startsWith(lead) ? said(lead, description) : said('', description)
}
