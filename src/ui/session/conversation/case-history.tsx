import type { ReactNode } from 'react'
import { count } from '../../../lib/numbers'
import type { LogEvent } from '../../../log/events'
import { TextBlock } from '../../base/controls/text-block'
import { plainText } from '../inspector/content-view'

/** What a case said before its run. These messages are no steps, so they have no rows of their own. */
export function CaseHistory({ event }: { readonly event: LogEvent<'surface/replace'> }): ReactNode {
  const { messages } = event.data
  const lines = messages.map(({ message }) => `${message.role}: ${plainText(message.content)}`)

  return <TextBlock label={count(messages.length, 'earlier message')} text={lines.join('\n\n')} />
}
