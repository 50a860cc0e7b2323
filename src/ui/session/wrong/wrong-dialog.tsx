import './wrong.css'
import type { ReactNode } from 'react'
import { assertionsFor, cautionFor } from '../../../cause/expected/assertions'
import type { Marking } from '../../../cause/expected/marking'
import { describeAssertion } from '../../../experiments/workbench/assertion-wording'
import type { Assertion } from '../../../formats/assertion'
import { AssertionList } from '../../base/assertions/assertion-list'
import { assertComplete } from '../../base/assertions/rows'
import { useTypedRows } from '../../base/assertions/typed-rows'
import { Button } from '../../base/controls/button'
import { Dialog } from '../../base/controls/dialog'
import { Form } from '../../base/controls/form'
import { closeDialog, showDialog } from '../../base/stores/screen'
import { decisiveStepOf, investigate } from '../cause/investigations'
import { AddCaseDialog } from '../workbench/add-case-dialog'
import { testMyEdit } from '../workbench/test-edit'
import { Choices } from './choices'
import { ALREADY_MET, Outcome } from './outcome'
import { inFull, useDraft } from './use-draft'
import { gradeNow } from './use-grade'

interface WrongProps {
  readonly session: string
  readonly marking: Marking
  /** The text that was selected on the page. */
  readonly selected: string
}

/** Asks what should have happened, and leads on to the three things that can be done with the answer. */
export function WrongDialog({ session, marking, selected }: WrongProps): ReactNode {
  const { place, calls, tools } = marking
  const marked = { ...place, session }
  const name = `wrong ${session} ${place.step} ${place.callId ?? ''}`
  const [draft, change] = useDraft(name, marking, selected)
  const rows = useTypedRows(name)

  const { expected, assertions = [], isInFull } = draft
  const chosen = assertionsFor(expected, marking)
  const inForms = assertions.length > 0 ? assertions : 'Add an assertion.'
  const written = isInFull ? inForms : chosen
  const caution = !isInFull && cautionFor(expected, marking)

  const submit = async (fields: FormData): Promise<void> => {
    if (isInFull) assertComplete(rows)
    if (typeof written === 'string') throw new Error(written)

    const grade = await gradeNow(marked, written)
    const action = fields.get('action')
    change(() => ({}))

    if (action === 'case') return showDialog(<AddCaseDialog step={place.step} assert={written} />)

    if (action === 'test') await testMyEdit(place, written, await decisiveStepOf(place))
    else if (grade === 'passes') throw new Error(ALREADY_MET)
    else await investigate(place, written)
    closeDialog()
  }

  const what = place.callId === undefined ? 'The reply' : `The call of ${calls[0]?.name}`

  return (
    <Dialog
      keepsWork
      size="medium"
      title="What should have happened?"
      description={`${what} at step ${place.step} is wrong.`}
    >
      <Form onSubmit={submit}>
        {isInFull ? (
          <AssertionList
            {...{ assertions, tools }}
            owner={name}
            onChange={(changed) => change(() => ({ assertions: changed }))}
            changeLater={async (undo) =>
              change((now) => ({ assertions: undo(now.assertions ?? []) }))
            }
          />
        ) : (
          <Choices
            {...{ marking, expected }}
            change={(changes) => change((now) => ({ expected: { ...now.expected, ...changes } }))}
          />
        )}
        <div className="verdict wrong-summary">
          {typeof written === 'string' ? (
            <p className="muted">{written}</p>
          ) : (
            <>
              {!isInFull && written.map((one) => <Line key={one.type} assertion={one} />)}
              <Outcome marked={marked} assert={written} />
            </>
          )}
          {caution && <p className="wrong-caution">{caution}</p>}
        </div>
        <div className="row wrap">
          <Button type="submit" look="primary" title="Shows what it would cost first">
            Find the cause
          </Button>
          <Button
            type="submit"
            name="action"
            value="test"
            title="With and without it, in the workbench"
          >
            Test my edit
          </Button>
          <Button type="submit" name="action" value="case" title="Keep this turn in an experiment">
            Add as a case
          </Button>
          <Button
            look="quiet"
            className="push"
            onClick={() => change((now) => (isInFull ? { isInFull: false } : inFull(now, chosen)))}
          >
            {isInFull ? 'Back to the choices' : 'More assertions'}
          </Button>
        </div>
      </Form>
    </Dialog>
  )
}

function Line({ assertion }: { readonly assertion: Assertion }): ReactNode {
  return (
    <p>
      <b>{describeAssertion(assertion)}</b>
    </p>
  )
}
