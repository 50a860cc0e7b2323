import { Pencil, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Edit } from '../../../debugger/edits'
import { type Content, callsOf, textOf } from '../../../log/message'
import { contentAt, lastOf, type MessageContent, type Span } from '../../../trace/span'
import { IconButton } from '../../base/controls/button'
import { Images } from '../../base/controls/images'
import { useProblem } from '../../base/controls/problem'
import { TextBlock } from '../../base/controls/text-block'
import { indentJson } from '../../base/format'
import { editAtCursor } from '../../base/stores/debugging'
import { useView } from '../../base/stores/session'
import { ContentEditor } from './content-editor'

interface ContentViewProps {
  readonly label: 'Text' | 'Result' | 'Reply'
  readonly span: Span
}

export function plainText(content: Content): string {
  const calls = callsOf(content).map((call) => `${call.name} ${call.arguments}`)
  return [textOf(content), ...calls].filter(Boolean).join('\n')
}

/** Until its step opens, a message is not on the surface, and is known by its place in the queue. */
function editOf(span: Span, { content, isError }: MessageContent, at: number): Edit {
  if (span.kind === 'message' && !lastOf(span, 'user/message', at)) {
    return { kind: 'entering', index: span.index, content }
  }
  return { kind: 'message', id: span.messageId ?? 0, content, isError }
}

/** A span's message, reply or result, with its editor and its original. */
export function ContentView({ label, span }: ContentViewProps): ReactNode {
  const { at } = useView()
  const [editing, setEditing] = useState(false)
  const [problem, guard] = useProblem()
  const message = contentAt(span, span.seq < at ? at : Infinity)
  const id = span.messageId
  if (!message) return null

  if (editing) {
    return (
      <ContentEditor
        label={label}
        message={message}
        after={span.kind === 'message' ? span.seq : span.end?.seq}
        toEdit={(edited, isRerun) => editOf(span, edited, isRerun ? span.seq : at)}
        onDone={() => setEditing(false)}
      />
    )
  }

  const noun = label.toLowerCase()
  const tools = !message.deleted && (
    <>
      {(id !== undefined || span.kind === 'message') && (
        <IconButton icon={Pencil} label={`Edit ${noun}`} onClick={() => setEditing(true)} />
      )}
      {id !== undefined && (
        <IconButton
          icon={Trash2}
          label={`Delete ${noun}`}
          onClick={() => guard(() => editAtCursor({ kind: 'delete', id }))}
        />
      )}
    </>
  )
  const shown = (content: Content): { text: string; exact: string } => {
    const exact = plainText(content)
    return { exact, text: label === 'Result' ? indentJson(exact) : exact }
  }
  const reasoning = textOf(message.content, 'reasoning')
  const note = message.deleted ? ' (deleted)' : message.isError ? ' (error)' : ''

  return (
    <>
      {reasoning && <TextBlock label="Reasoning" text={reasoning} />}
      {!reasoning && message.content.some(({ type }) => type === 'reasoning') && (
        <p className="muted">The model reasoned, but its provider does not show how.</p>
      )}
      <TextBlock label={label + note} {...shown(message.content)} tools={tools} />
      <Images content={message.content} />
      {problem}
      {message.original && <TextBlock label={`Original ${noun}`} {...shown(message.original)} />}
    </>
  )
}
