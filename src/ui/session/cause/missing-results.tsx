import type { ReactNode } from 'react'
import { withMock } from '../../../formats/mocks'
import { Check } from '../../base/controls/fields'
import { attempt } from '../../base/stores/notices'
import { CallResultForm } from '../../base/tools/call-result-form'
import { changeInvestigation } from './service'
import type { InvestigationProps } from './shown'

/** The ways on for reruns that stand at a call which the recording does not answer. */
export function MissingResults({ investigation }: InvestigationProps): ReactNode {
  const { id, settings, waiting, isSimulating } = investigation
  const { agent, command, mocks } = settings
  if (command || !(waiting || isSimulating)) return null

  return (
    <>
      <Check
        label="Simulate tool results that the recording lacks"
        hint="The model makes them up, and they are marked as simulated."
        value={isSimulating}
        onChange={(simulate) => attempt(changeInvestigation(id, { agent: { ...agent, simulate } }))}
      />
      {waiting && !isSimulating && (
        <CallResultForm
          key={waiting.key}
          call={waiting.call}
          run={waiting.key}
          onGive={(result) =>
            changeInvestigation(id, { mocks: withMock(mocks, waiting.call, result) })
          }
        />
      )}
    </>
  )
}
