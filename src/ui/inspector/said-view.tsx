import { Pencil, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Edit } from '../../debugger/edits'
import { type Content, callsOf, textOf } from '../../log/message'
import { IconButton } from '../controls/button'
import { Images } from '../controls/images'
import { useProblem } from '../controls/problem'
import { TextBlock } from '../controls/text-block'
import { indentJson } from '../format'
import { editAtCursor } from '../stores/debugging'
import { useView } from '../stores/session'
import { lastOf, type Said, type Span, saidIn } from '../trace/span'
import { ContentEditor } from './content-editor'

interface SaidProps {
  readonly label: 'Text' | 'Result' | 'Reply'
  readonly span: Span
}

export function plainText(content: Content): string {
  const calls = callsOf(content).map((call) => `${call.name} ${call.arguments}`)
  return [textOf(content), ...calls].filter(Boolean).join('\n')
}

/** Until its step opens, a message is not on the surface, and is known by its place in the queue. */
function editOf(span: Span, { content, isError }: Said, at: number): Edit {
  if (span.kind === 'message' && !lastOf(span, 'user/message', at)) {
    return { kind: 'entering', index: span.index, content }
  }
  return { kind: 'message', id: span.messageId ?? 0, content, isError }
}

/** A span's message, reply or result, with its editor and its original. */
export function SaidView({ label, span }: SaidProps): ReactNode {
  const { at } = useView()
  const [editing, setEditing] = useState(false)
  const [problem, guard] = useProblem()
  const said = saidIn(span, span.seq < at ? at : Infinity)
  const id = span.messageId
  if (!said) return null

  if (editing) {
    return (
      <ContentEditor
        label={label}
        said={said}
        after={span.kind === 'message' ? span.seq : span.end?.seq}
        toEdit={(edited, isRerun) => editOf(span, edited, isRerun ? span.seq : at)}
        onDone={() => setEditing(false)}
      />
    )
  }

  const noun = label.toLowerCase()
  const tools = !said.deleted && (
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
  const reasoning = textOf(said.content, 'reasoning')
  const note = said.deleted ? ' (deleted)' : said.isError ? ' (error)' : ''

  return (
    <>
      {reasoning && <TextBlock label="Reasoning" text={reasoning} />}
      {!reasoning && said.content.some(({ type }) => type === 'reasoning') && (
        <p className="muted">The model reasoned, but its provider does not show how.</p>
      )}
      <TextBlock label={label + note} {...shown(said.content)} tools={tools} />
      <Images content={said.content} />
      {problem}
      {said.original && <TextBlock label={`Original ${noun}`} {...shown(said.original)} />}
    </>
  )
}
