import { Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import {
  callsIn,
  contentOf,
  textsOfMessage,
  withCall,
  withoutMessage,
  withText,
} from '../../../experiments/workbench/history-edits'
import type { ChatMessage } from '../../../formats/case'
import { fieldsOf, stringifyJson, tryJson } from '../../../lib/json'
import { count } from '../../../lib/numbers'
import type { ToolSchema } from '../../../log/request'
import { asText } from '../../../tools/output'
import { Button } from '../../base/controls/button'
import { Editor } from '../../base/controls/editor'
import { Check } from '../../base/controls/fields'
import { Images } from '../../base/controls/images'
import { type Call, CallFields, Part, RemoveButton } from './form-parts'

const SHOWN_AT_ONCE = 12
const ROLES = new Map([
  ['user', 'User'],
  ['assistant', 'Agent'],
  ['tool', 'Result'],
])

interface HistoryProps {
  readonly tools: readonly ToolSchema[]
  readonly value: readonly ChatMessage[]
  readonly onChange: (history: ChatMessage[]) => void
}

export function HistoryPart({ tools, value: history, onChange }: HistoryProps): ReactNode {
  const [from, setFrom] = useState(Math.max(0, history.length - SHOWN_AT_ONCE))
  const [tool] = tools

  const adder = (label: string, added: () => ChatMessage[]): ReactNode => (
    <Button look="quiet" icon={Plus} onClick={() => onChange(added())}>
      {label}
    </Button>
  )
  const actions = (
    <>
      {adder('User message', () => [...history, { role: 'user', content: '' }])}
      {adder('Reply', () => [...history, { role: 'assistant', content: '' }])}
      {tool && adder('Tool call', () => withCall(history, tool.name))}
    </>
  )

  return (
    <Part
      title="History"
      hint={history.length === 0 && 'What was said before. The model is sent it as it stands.'}
      actions={actions}
    >
      {from > 0 && (
        <Button look="quiet" onClick={() => setFrom(Math.max(0, from - SHOWN_AT_ONCE))}>
          Show earlier ({count(from, 'message')})
        </Button>
      )}
      {[...history.entries()].slice(from).map(([place, message]) => (
        <fieldset key={place} className="case-entry" aria-label={`Message ${place + 1}`}>
          <span className="muted clip">{ROLES.get(message.role) ?? message.role}</span>
          <MessageFields
            tools={tools}
            message={message}
            onChange={(changed) => onChange(history.with(place, changed))}
          />
          <RemoveButton
            what={`message ${place + 1}`}
            onClick={() => onChange(withoutMessage(history, place))}
          />
        </fieldset>
      ))}
    </Part>
  )
}

interface MessageProps {
  readonly tools: readonly ToolSchema[]
  readonly message: ChatMessage
  readonly onChange: (message: ChatMessage) => void
}

function MessageFields({ tools, message, onChange }: MessageProps): ReactNode {
  const calls = callsIn(message)

  const setCall = (place: number, { name, input }: Call): void => {
    const call = { ...calls[place], function: { name, arguments: argumentsOf(input) } }
    onChange({ ...message, tool_calls: calls.with(place, call) })
  }

  return (
    <div className="stack">
      {Array.from(textsOfMessage(message).entries(), ([place, text]) => (
        <Editor
          key={place}
          label="Text"
          placeholder={calls.length > 0 ? 'Optional: what it says first' : undefined}
          value={text}
          onChange={(typed) => onChange(withText(message, place, typed))}
        />
      ))}
      <Images content={contentOf(message)} />
      {Array.from(calls.entries(), ([place, { function: called }]) => (
        <CallFields
          key={place}
          tools={tools}
          value={{ name: called.name, input: inputOf(called.arguments) }}
          onChange={(call) => setCall(place, call)}
        />
      ))}
      {message.role === 'tool' && (
        <Check
          label="It is an error"
          value={message.status === 'error'}
          onChange={(on) => onChange({ ...message, status: on ? 'error' : undefined })}
        />
      )}
      {message.simulated !== undefined && (
        <Check
          label="Mark as simulated"
          value={message.simulated === true}
          onChange={(simulated) => onChange({ ...message, simulated })}
        />
      )}
    </div>
  )
}

/** The backslash that keeps double braces is no JSON until the template is filled. */
function inputOf(written: unknown): Record<string, unknown> {
  return fieldsOf(tryJson(asText(written ?? '').replaceAll('\\{{', '\\\\{{')))
}

function argumentsOf(input: Record<string, unknown>): string {
  return stringifyJson(input).replaceAll('\\\\{{', '\\{{')
}
