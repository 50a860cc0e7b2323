import type { ReactNode } from 'react'
import { METHODS } from '../../../tools/http/entry'
import { EditorField, SelectField, TextField } from '../controls/fields'
import { MockedFields } from './cases-editor'
import type { KindProps } from './kind-form'

export const HEADERS_EXAMPLE = 'Authorization: Bearer {{secret.TOKEN}}'

const SENT_AGAIN =
  'A browser may send a request again if its connection drops. Add the header Idempotency-Key: {{call.uuid}}, so that a server that checks it does the work once.'

export function ManualFields(): ReactNode {
  return <p className="muted">At each call, the run waits for you to type the result.</p>
}

export function MockFields({ bind }: KindProps): ReactNode {
  return <MockedFields label="Result" {...bind('fallback')} />
}

export function McpFields({ bind }: KindProps): ReactNode {
  return (
    <>
      <div className="row fields">
        <TextField label="Server URL" {...bind('url')} />
        <TextField label="Name on the server" {...bind('tool')} />
      </div>
      <EditorField label="Headers" placeholder={HEADERS_EXAMPLE} {...bind('headers')} />
    </>
  )
}

export function ScriptFields({ bind, fault }: KindProps): ReactNode {
  return (
    <EditorField
      label="Code"
      language="javascript"
      problem={fault}
      hint="It has workspace.list(), .read(path) and .write(path, text), console and setTimeout, but no network."
      {...bind('code')}
    />
  )
}

export function HttpFields({ bind }: KindProps): ReactNode {
  return (
    <>
      <div className="row fields">
        <SelectField label="Method" options={METHODS} {...bind('method')} />
        <TextField
          label="URL"
          placeholder="https://api.example.com/search?q={{query}}"
          {...bind('url')}
        />
      </div>
      <EditorField
        label="Headers"
        placeholder={HEADERS_EXAMPLE}
        hint="{{name}} takes an argument, and {{secret.NAME}} a secret. The server must allow CORS."
        {...bind('headers')}
      />
      {bind('method').value !== 'GET' && <small className="muted">{SENT_AGAIN}</small>}
      {bind('method').value !== 'GET' && (
        <EditorField
          label="Body"
          language="json"
          hint={'Such as {"q": "{{query}}"}. If empty, the other arguments go as JSON.'}
          {...bind('body')}
        />
      )}
    </>
  )
}
