import { type ReactNode, useState } from 'react'
import { configure } from '../../../formats/agent-file'
import { isSameModel, type Model } from '../../../log/request'
import { modelEntrySchema } from '../../../providers/model'
import type { Spend } from '../../../trace/spend'
import { titleOf } from '../../../trace/title'
import { Button } from '../../base/controls/button'
import { Dialog } from '../../base/controls/dialog'
import { TextField } from '../../base/controls/fields'
import { Form } from '../../base/controls/form'
import { binder } from '../../base/controls/use-fields'
import { readNumber } from '../../base/format'
import { setPrice } from '../../base/stores/connections'
import { input, useView } from '../../base/stores/session'
import { agentOf } from '../../base/stores/sessions'
import { describeCost, describeRate, describeWait, useSpend } from './figures'

const MAX_ROWS = 500

const COLUMNS: Record<string, (spend: Spend) => number | string | undefined> = {
  Requests: ({ requests }) => requests,
  In: ({ inputTokens }) => inputTokens,
  Cached: ({ cachedTokens }) => cachedTokens,
  Out: ({ outputTokens }) => outputTokens,
  Reasoning: ({ reasoningTokens }) => reasoningTokens,
  'First token': describeWait,
  'Tokens/s': describeRate,
  Cost: describeCost,
}

export function UsageDialog(): ReactNode {
  const { trace, at } = useView()
  const spendIn = useSpend()
  const total = spendIn()
  const parts = trace.spans.filter(
    ({ kind, seq }) => (kind === 'turn' || kind === 'node') && seq < at,
  )
  const unpriced = [...total.unpriced].filter(
    (model, place, all) => all.findIndex((other) => isSameModel(other, model)) === place,
  )

  return (
    <Dialog
      title="Usage"
      description="Tokens as the provider counted them, up to the cursor. In includes cached, and out includes reasoning."
      size="medium"
    >
      {unpriced.map(
        (model) =>
          model.api !== 'demo' && <PriceForm key={`${model.id} ${model.baseUrl}`} model={model} />,
      )}
      <table className="figures">
        <thead>
          <tr>
            <td />
            {Object.keys(COLUMNS).map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <Row name="Session" spend={total} />
          {parts.slice(-MAX_ROWS).map((span) => (
            <Row key={span.key} name={titleOf(span)} kind={span.kind} spend={spendIn(span)} />
          ))}
        </tbody>
      </table>
      {parts.length > MAX_ROWS && (
        <p className="muted">Only the last {MAX_ROWS} turns and nodes are listed.</p>
      )}
    </Dialog>
  )
}

function Row({
  name,
  kind,
  spend,
}: {
  readonly name: string
  readonly kind?: string
  readonly spend: Spend
}): ReactNode {
  return (
    <tr data-kind={kind}>
      <th scope="row" className="clip">
        {name}
      </th>
      {Object.entries(COLUMNS).map(([column, read]) => (
        <td key={column}>{read(spend)?.toLocaleString('en') ?? '–'}</td>
      ))}
    </tr>
  )
}

function PriceForm({ model }: { readonly model: Model }): ReactNode {
  const agent = agentOf(useView().trace.head)
  const [rates, setRates] = useState({ input: '', output: '', cached: '' })
  const bind = binder(rates, (changes) => setRates({ ...rates, ...changes }))

  const save = (): void => {
    const typed = {
      input: readNumber(rates.input),
      output: readNumber(rates.output),
      cached: readNumber(rates.cached),
    }
    const { price } = modelEntrySchema.parse({ price: typed })

    setPrice(model, price)
    for (const key of ['model', 'sideModel'] as const) {
      const used = agent[key]
      if (used && isSameModel(used, model)) input(configure({ [key]: { ...used, price } }))
    }
  }

  return (
    <Form onSubmit={save}>
      <p>
        The cost of <b>{model.id}</b> is unknown. Enter its price, in dollars per million tokens.
      </p>
      <div className="row wrap options">
        <TextField type="number" step="any" min="0" required label="Input" {...bind('input')} />
        <TextField type="number" step="any" min="0" required label="Output" {...bind('output')} />
        <TextField type="number" step="any" min="0" label="Cached input" {...bind('cached')} />
        <Button type="submit" className="push">
          Set price
        </Button>
      </div>
    </Form>
  )
}
