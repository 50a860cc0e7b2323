import type { ReactNode } from 'react'
import { argumentsIn, type Expectation } from '../../../cause/expected/expectation'
import type { Marking } from '../../../cause/expected/marking'
import { textOfArgument } from '../../../experiments/workbench/assertion-form'
import { oneLine } from '../../../lib/shorten'
import { Check } from '../../base/controls/fields'
import { submitOnCtrlEnter } from '../../base/controls/form'

export interface ChoiceProps {
  readonly marking: Marking
  readonly expected: Expectation
  readonly change: (changes: Partial<Expectation>) => void
}

interface TicksProps extends ChoiceProps {
  readonly isEditable?: boolean
}

/** A call's arguments, of which the user ticks those that matter. Giving one another value ticks it. */
export function ArgumentTicks({ marking, expected, change, isEditable }: TicksProps): ReactNode {
  const typed = new Map(expected.values)

  const tickedWith = (name: string, isTicked: boolean): string[] => [
    ...expected.ticked.filter((other) => other !== name),
    ...(isTicked ? [name] : []),
  ]
  const type = (name: string, text: string): void =>
    change({ values: [...new Map(typed).set(name, text)], ticked: tickedWith(name, true) })

  return (
    <fieldset className="argument-ticks">
      <legend>
        {isEditable ? 'The arguments that it should have' : 'The arguments that matter'}
      </legend>
      {argumentsIn(marking.calls[expected.call]).map(([name, value]) => (
        <div key={name}>
          <Check
            label={name}
            value={expected.ticked.includes(name)}
            onChange={(isTicked) => change({ ticked: tickedWith(name, isTicked) })}
          />
          {isEditable ? (
            <textarea
              className="mono"
              aria-label={`Value of ${name}`}
              value={typed.get(name) ?? textOfArgument(value)}
              onChange={(event) => type(name, event.target.value)}
              onKeyDown={submitOnCtrlEnter}
            />
          ) : (
            <code className="clip">{oneLine(textOfArgument(value))}</code>
          )}
        </div>
      ))}
    </fieldset>
  )
}
