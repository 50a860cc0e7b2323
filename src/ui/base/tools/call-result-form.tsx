import './call-result-form.css'
import { type ReactNode, useState } from 'react'
import type { NamedCall, TypedResult } from '../../../formats/mocks'
import { head } from '../../../lib/shorten'
import { Button } from '../controls/button'
import { Check } from '../controls/fields'
import { Form, submitOnCtrlEnter } from '../controls/form'
import { setDraft, usePreferences } from '../stores/screen'

const SHOWN_CHARS = 400

interface ResultProps {
  readonly call: NamedCall
  /** The key of the run that stands there. What is typed is kept under it, so scrolling away loses nothing. */
  readonly run: string
  readonly isReadOnly?: boolean
  readonly onGive: (result: TypedResult) => unknown
  /** Other ways on, beside its button. */
  readonly children?: ReactNode
}

/** Asks for the result of a call at which an unattended run stands. */
export function CallResultForm(props: ResultProps): ReactNode {
  const { call, run, isReadOnly, onGive, children } = props
  const text = usePreferences(({ drafts }) => drafts[run] ?? '')
  const [isForAnyCall, setIsForAnyCall] = useState(false)
  const [isError, setIsError] = useState(false)

  const give = async (): Promise<void> => {
    await onGive({ text, isError, isForAnyCall })
    setDraft(run, '')
  }

  return (
    <fieldset className="waiting-call" aria-label={`Call of ${call.name}`} disabled={isReadOnly}>
      <Form onSubmit={give}>
        <p>
          <b>{call.name}</b> needs a result for <code>{head(call.arguments, SHOWN_CHARS)}</code>
        </p>
        <textarea
          aria-label={`Result of ${call.name}`}
          data-takes-run-key
          value={text}
          onChange={(event) => setDraft(run, event.target.value)}
          onKeyDown={submitOnCtrlEnter}
        />
        <Check label="For any arguments" value={isForAnyCall} onChange={setIsForAnyCall} />
        <Check label="It is an error" value={isError} onChange={setIsError} />
        <div className="row wrap">
          <Button type="submit" title="Ctrl+Enter">
            Give the result
          </Button>
          {children}
        </div>
      </Form>
    </fieldset>
  )
}
