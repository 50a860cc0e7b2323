import { Pencil, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { type Content, callsOf, textOf } from '../../log/message'
import { IconButton } from '../controls/button'
import { useProblem } from '../controls/problem'
import { TextBlock } from '../controls/text-block'
import { editAtCursor } from '../stores/debugging'
import { useView } from '../stores/session'
import { type Span, saidIn } from '../trace/span'
import { ContentEditor } from './content-editor'

interface SaidProps {
  readonly label: 'Text' | 'Result' | 'Reply'
  readonly span: Span
}

export function plainText(content: Content): string {
  const calls = callsOf(content).map((call) => `${call.name} ${call.arguments}`)
  return [textOf(content), ...calls].filter(Boolean).join('\n')
}

/** A span's message, reply or result, which can be edited once it is on the surface. */
export function SaidView({ label, span }: SaidProps): ReactNode {
  const { at } = useView()
  const [editing, setEditing] = useState(false)
  const [problem, guard] = useProblem()
  const said = saidIn(span, span.seq < at ? at : Infinity)
  const id = span.messageId
  if (!said) return null

  if (editing && id !== undefined) {
    const placed = span.events.findLast(({ type }) => type !== 'surface/replace')
    return (
      <ContentEditor
        label={label}
        said={said}
        after={placed?.seq}
        toEdit={(edited) => ({ kind: 'message', id, ...edited })}
        onDone={() => setEditing(false)}
      />
    )
  }

  const noun = label.toLowerCase()
  const tools = id !== undefined && !said.deleted && (
    <>
      <IconButton icon={Pencil} label={`Edit ${noun}`} onClick={() => setEditing(true)} />
      <IconButton
        icon={Trash2}
        label={`Delete ${noun}`}
        onClick={() => guard(() => editAtCursor({ kind: 'delete', id }))}
      />
    </>
  )
  const reasoning = textOf(said.content, 'reasoning')
  const note = said.deleted ? ' (deleted)' : said.isError ? ' (error)' : ''

  return (
    <>
      {reasoning && <TextBlock label="Reasoning" text={reasoning} />}
      <TextBlock label={label + note} text={plainText(said.content)} tools={tools} />
      {problem}
      {said.original && <TextBlock label={`Original ${noun}`} text={plainText(said.original)} />}
    </>
  )
}
