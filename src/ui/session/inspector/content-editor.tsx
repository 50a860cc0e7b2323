import { type ReactNode, useState } from 'react'
import * as z from 'zod'
import type { Edit } from '../../../debugger/edits'
import { parseArguments, parseJson, sameJson, stringifyJson } from '../../../lib/json'
import { type Content, callsOf, type ToolCall, textContent, textOf } from '../../../log/message'
import type { MessageContent } from '../../../trace/span'
import { Editor } from '../../base/controls/editor'
import { Check } from '../../base/controls/fields'
import { toJson } from '../../base/format'
import { EditForm } from './edit-form'

const callsSchema = z.array(
  z.strictObject({
    id: z.string().default(''),
    name: z.string().min(1),
    arguments: z.unknown().default({}),
  }),
)

interface ContentEditorProps {
  readonly label: 'Text' | 'Result' | 'Reply'
  readonly message: MessageContent
  readonly toEdit: (message: MessageContent, length: number) => Edit
  readonly after?: number
  readonly onDone: () => void
}

/** Edits a message's text, a result with its error flag, or a reply with its calls. */
export function ContentEditor({
  label,
  message,
  toEdit,
  after,
  onDone,
}: ContentEditorProps): ReactNode {
  const [saved] = useState(() => ({
    text: textOf(message.content),
    calls: writeCalls(message.content),
  }))
  const [text, setText] = useState(saved.text)
  const [calls, setCalls] = useState(saved.calls)
  const [isError, setIsError] = useState(message.isError)

  const build = (length: number): Edit => {
    const kept = message.content.filter(({ type }) => type === 'reasoning' || type === 'image')
    const content = [
      ...kept,
      ...(text ? textContent(text) : []),
      ...readCalls(calls, message.content),
    ]
    return toEdit({ content, isError }, length)
  }

  return (
    <EditForm
      toEdit={build}
      isTyped={text !== saved.text || calls !== saved.calls}
      after={after}
      onDone={onDone}
    >
      <h3>{label}</h3>
      <Editor label={label} value={text} onChange={setText} />
      {label === 'Result' && <Check label="It is an error" value={isError} onChange={setIsError} />}
      {label === 'Reply' && (
        <>
          <h3>Calls</h3>
          <Editor language="json" label="Calls" value={calls} onChange={setCalls} />
          <small className="muted">{'Each is {"name": …, "arguments": {…}}.'}</small>
        </>
      )}
    </EditForm>
  )
}

function inputOf(call: ToolCall): unknown {
  return parseArguments(call.arguments) ?? call.arguments
}

function writeCalls(content: Content): string {
  return toJson(
    callsOf(content).map((call) => ({ id: call.id, name: call.name, arguments: inputOf(call) })),
  )
}

/** A call that was left alone keeps its bytes, so that the request changes only where it was edited. */
function readCalls(text: string, original: Content): ToolCall[] {
  return callsSchema.parse(parseJson(text || '[]')).map(({ id, name, arguments: input }) => {
    const old = callsOf(original).find((call) => call.id === id && call.name === name)
    if (old && sameJson(inputOf(old), input)) return old
    return { type: 'tool-call', id, name, arguments: stringifyJson(input) }
  })
}
