import { Trash2 } from 'lucide-react'
import { type ReactNode, useId, useState } from 'react'
import { describeAssertion } from '../../../experiments/workbench/assertion-wording'
import type { Assertion } from '../../../formats/assertion'
import type { Trace } from '../../../trace/trace'
import type { Mark } from '../../../worker/api'
import { AssertionList } from '../../base/assertions/assertion-list'
import { rowsFor } from '../../base/assertions/rows'
import { useTypedRows } from '../../base/assertions/typed-rows'
import { Button, IconButton } from '../../base/controls/button'
import { Dialog, DialogFoot } from '../../base/controls/dialog'
import { Select } from '../../base/controls/fields'
import { experimentService } from '../../base/stores/experiments'
import { closeDialog, showDialog } from '../../base/stores/screen'
import { useView } from '../../base/stores/session'
import { agentOf } from '../../base/stores/sessions'
import { showInvestigation, useMarksHere, useShownMark } from './marks'
import { changeInvestigation } from './service'
import { type InvestigationProps, useShown } from './shown'

function nameOfPlace({ steps }: Trace, { step, callId }: Mark): string {
  const call = steps[step - 1]?.request?.calls.find(({ start }) => start.data.callId === callId)
  return `Step ${step}: ${call ? call.start.data.name : 'the reply'}`
}

/** The panel's title, with a choice among the places that were marked. */
export function PlaceBar(): ReactNode {
  const { trace } = useView()
  const marks = useMarksHere()
  const shown = useShownMark()
  const isOwn = useShown(({ access }) => access === 'own')
  if (!shown) return null

  const names = new Map(marks.map((mark) => [mark.id, nameOfPlace(trace, mark)]))

  return (
    <div className="row">
      <h3 className="grow">What made this run fail?</h3>
      {marks.length > 1 ? (
        <Select
          label="Marked place"
          value={shown.id}
          options={[...names.keys()]}
          nameOf={(id) => names.get(id) ?? ''}
          onChange={showInvestigation}
        />
      ) : (
        <small className="muted clip">{names.get(shown.id)}</small>
      )}
      <IconButton
        icon={Trash2}
        label="Remove the investigation"
        disabled={!isOwn}
        onClick={() => showDialog(<RemoveDialog id={shown.id} />)}
      />
    </div>
  )
}

function RemoveDialog({ id }: { readonly id: string }): ReactNode {
  const remove = async (): Promise<void> => {
    await (await experimentService()).remove(id)
    closeDialog()
  }

  return (
    <Dialog
      title="Remove this investigation?"
      description="Its reruns and findings are erased for good. The session stays."
    >
      <DialogFoot action="Remove" onAction={remove} />
    </Dialog>
  )
}

export function Expectation(props: InvestigationProps): ReactNode {
  const { assert } = props.investigation.settings
  const canChange = useShown(({ access, isRunning }) => access === 'own' && !isRunning)

  return (
    <div className="row expectation">
      <p className="grow">
        <span className="muted">Should have happened:</span>{' '}
        {assert.map(describeAssertion).join('. ')}
      </p>
      <Button
        look="quiet"
        aria-label="Change what should have happened"
        disabled={!canChange}
        onClick={() => showDialog(<ExpectationDialog {...props} />)}
      >
        Change
      </Button>
    </div>
  )
}

function ExpectationDialog({ investigation: { id, settings } }: InvestigationProps): ReactNode {
  const { tools } = agentOf(useView().trace.head)
  const [assert, setAssert] = useState<Assertion[]>(settings.assert)
  const owner = useId()
  const isUnfinished = rowsFor(assert, useTypedRows(owner)).some(({ saved }) => !saved)

  const save = async (): Promise<void> => {
    if (isUnfinished || assert.length === 0)
      throw new Error('Give at least one assertion, and finish or remove any other.')

    await changeInvestigation(id, { assert })
    closeDialog()
  }

  return (
    <Dialog
      size="medium"
      title="What should have happened?"
      description="The findings so far are for the old assertions, so the search has to go on."
    >
      <AssertionList
        owner={owner}
        assertions={assert}
        tools={settings.command ? undefined : tools}
        onChange={setAssert}
        changeLater={async (change) => setAssert(change)}
      />
      <DialogFoot action="Save" onAction={save} />
    </Dialog>
  )
}
