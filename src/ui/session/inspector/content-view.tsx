import { Pencil, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { count, describeTokens } from '../../../lib/numbers'
import { type Content, callsOf, textOf } from '../../../log/message'
import { isFailure } from '../../../trace/failure'
import { rewording } from '../../../trace/rewording'
import { contentAt, type Span } from '../../../trace/span'
import { IconButton } from '../../base/controls/button'
import { Images } from '../../base/controls/images'
import { useProblem } from '../../base/controls/problem'
import { TextBlock } from '../../base/controls/text-block'
import { useIsAtEndOfRun, useIsAttached } from '../../base/stores/attachments'
import { editAtCursor } from '../../base/stores/debugging'
import { selectSpan, useView } from '../../base/stores/session'
import { isHeld } from '../../base/stores/status'
import { Change } from './change'
import { comparable } from './comparable'
import { ContentEditor } from './content-editor'
import { editPoint } from './edit-form'
import { resultTokens } from './shares'

interface ContentViewProps {
  readonly label: 'Text' | 'Result' | 'Reply'
  readonly span: Span
}

export function plainText(content: Content): string {
  const calls = callsOf(content).map((call) => `${call.name} ${call.arguments}`)
  return [textOf(content), ...calls].filter(Boolean).join('\n')
}

/** A span's message, reply or result, with its editor and its original. */
export function ContentView({ label, span }: ContentViewProps): ReactNode {
  const view = useView()
  const isRunOver = useIsAtEndOfRun()
  const isAttached = useIsAttached()
  const [editing, setEditing] = useState(false)
  const [problem, guard] = useProblem()
  const after = span.kind === 'message' ? span.seq : span.end?.seq
  const message = contentAt(span, span.seq < view.at ? view.at : Infinity)
  const id = span.messageId
  if (!message) return null

  if (editing) {
    return (
      <ContentEditor
        label={label}
        message={message}
        after={after}
        toEdit={(edited, length) => rewording(view.trace, span, length, edited)}
        onDone={() => setEditing(false)}
      />
    )
  }

  const edit = (): void => {
    // With no selection the inspector follows the run, and would take the editor away.
    selectSpan(span)
    setEditing(true)
  }

  // Until something follows a reply, an attached agent may be waiting for it.
  const isAwaited = isAttached && label === 'Reply' && view.state.surface.items.at(-1)?.id === id
  const noun = label.toLowerCase()
  const tools = !message.deleted && (
    <>
      {(id !== undefined || span.kind === 'message') && (
        <IconButton icon={Pencil} label={`Edit ${noun}`} onClick={edit} />
      )}
      {id !== undefined && !isRunOver && !isAwaited && (
        <IconButton
          icon={Trash2}
          label={`Delete ${noun}`}
          onClick={() => guard(() => editAtCursor({ kind: 'delete', id }, editPoint(view, after)))}
        />
      )}
    </>
  )
  const reasoning = textOf(message.content, 'reasoning')
  const [text, calls] = [textOf(message.content), callsOf(message.content)]
  const hasFailed = span.kind === 'call' && isFailure(message)
  const state = message.deleted ? ' (deleted)' : hasFailed ? ' (error)' : ''
  // Sharing out the tokens reads the whole log, so it waits until the agent is held.
  const hasTokens = span.kind === 'call' && !message.original && isHeld(view)
  const tokens = hasTokens && resultTokens(span, view.trace)

  return (
    <>
      {reasoning && <TextBlock label="Reasoning" text={reasoning} />}
      {!reasoning && message.content.some(({ type }) => type === 'reasoning') && (
        <p className="muted">The model reasoned, but its provider does not show how.</p>
      )}
      <TextBlock
        label={label + state}
        text={text}
        note={tokens ? `~${describeTokens(Math.ceil(tokens))}` : undefined}
        empty={calls.length > 0 ? `No text, only ${count(calls.length, 'call')}` : undefined}
        tools={tools}
      />
      {Array.from(calls.entries(), ([place, call]) => (
        <TextBlock key={place} label={`Call of ${call.name}`} text={call.arguments} />
      ))}
      <Images content={message.content} />
      {problem}
      {message.original && (
        <>
          <Change
            label={`Your change to the ${noun}`}
            {...comparable(message.original, message.content)}
          />
          <TextBlock label={`Original ${noun}`} text={plainText(message.original)} />
        </>
      )}
    </>
  )
}
