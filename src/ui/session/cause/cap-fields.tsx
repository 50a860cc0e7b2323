import type { ComponentProps, FocusEvent, ReactNode } from 'react'
import { DEFAULT_CAP } from '../../../experiments/running/pace'
import { TextField } from '../../base/controls/fields'
import { useTypedOver } from '../../base/controls/use-typed-over'
import { attempt } from '../../base/stores/notices'
import { inOrder } from '../../base/stores/session'
import { causeService, changeInvestigation } from './service'
import type { InvestigationProps } from './shown'

const MOST_RUNS = 10_000

/** The most that a search may take. */
export function CapFields({ investigation }: InvestigationProps): ReactNode {
  const { id, maxRuns, cause } = investigation

  return (
    <>
      <Amount
        label="Cap, in reruns"
        value={maxRuns}
        min={cause.runs + 1}
        max={MOST_RUNS}
        save={(runs) => inOrder(async () => (await causeService()).setMaxRuns(id, runs))}
      />
      <SpendField investigation={investigation} />
    </>
  )
}

/** The most that all work on an investigation may cost. Where no price is known, tokens are counted. */
export function SpendField({ investigation }: InvestigationProps): ReactNode {
  const { id, settings, isPriced } = investigation
  const { cap } = settings
  const unit = isPriced ? 'cost' : 'tokens'

  return (
    <Amount
      key={unit}
      label={isPriced ? 'Cap, in dollars' : 'Cap, in tokens'}
      value={cap[unit] ?? DEFAULT_CAP[unit]}
      min={isPriced ? 0.01 : 1}
      step={isPriced ? 'any' : 1}
      save={(amount) => changeInvestigation(id, { cap: { ...cap, [unit]: amount } })}
    />
  )
}

interface AmountProps extends Pick<ComponentProps<'input'>, 'min' | 'max' | 'step'> {
  readonly label: string
  readonly value: number
  readonly save: (amount: number) => Promise<void>
}

/** Saves as it loses the focus. An amount that is out of range stays as typed, and holds its form back. */
function Amount({ value, save, ...field }: AmountProps): ReactNode {
  const [typed, setTyped] = useTypedOver(String(value))

  const leave = ({ currentTarget: input }: FocusEvent<HTMLInputElement>): void => {
    if (typed !== undefined && input.validity.valid) attempt(save(input.valueAsNumber))
  }

  return (
    <TextField
      {...field}
      type="number"
      required
      value={typed ?? String(value)}
      onChange={setTyped}
      onBlur={leave}
    />
  )
}
