import { type ReactNode, useState } from 'react'
import { type NamedCall, withMock } from '../../../formats/mocks'
import { head } from '../../../lib/shorten'
import { Button } from '../../base/controls/button'
import { Check } from '../../base/controls/fields'
import { Form, submitOnCtrlEnter } from '../../base/controls/form'
import { setDraft, usePreferences } from '../../base/stores/screen'
import { currentEditing, run as runExperiment } from '../running'

const SHOWN_CHARS = 400

interface WaitingProps {
  readonly call: NamedCall
  /** The key of the run that stands there. What is typed is kept under it, so scrolling away loses nothing. */
  readonly run: string
  readonly isReadOnly: boolean
}

/** Asks for a call's result. It becomes one of the experiment's mocks, so it is asked for only once. */
export function WaitingCall({ call, run, isReadOnly }: WaitingProps): ReactNode {
  const text = usePreferences(({ drafts }) => drafts[run] ?? '')
  const [isForAnyCall, setIsForAnyCall] = useState(false)
  const [isError, setIsError] = useState(false)

  const give = (): void => {
    const editing = currentEditing()
    editing?.change({
      mocks: withMock(editing.experiment.mocks, call, { text, isError, isForAnyCall }),
    })

    setDraft(run, '')
    runExperiment('waiting')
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
        <Button type="submit" title="Ctrl+Enter">
          Give the result
        </Button>
      </Form>
    </fieldset>
  )
}
