import { type ReactNode, useState } from 'react'
import { count } from '../../../lib/numbers'
import { isSameModel, type Model } from '../../../log/request'
import { describeCost, type Spend } from '../../../trace/spend'
import { titleOf } from '../../../trace/title'
import type { Trace } from '../../../trace/trace'
import { Dialog } from '../../base/controls/dialog'
import { useView } from '../../base/stores/session'
import { agentOf } from '../../base/stores/sessions'
import { describeRate, describeWait, useSpend } from './figures'
import { PriceForm } from './price-form'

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
  const { trace, state, at } = useView()
  const spendIn = useSpend()
  const total = spendIn()
  // An only turn would repeat the session's row.
  const kinds = state.turns > 1 ? ['turn', 'node'] : ['node']
  const parts = trace.spans.filter(({ kind, seq }) => kinds.includes(kind) && seq < at)

  return (
    <Dialog
      title="Usage"
      description="Tokens as the provider counted them, up to the cursor. In includes cached, and out includes reasoning."
      size="medium"
    >
      {total.uncounted > 0 && (
        <p>
          The server sent no token counts for {count(total.uncounted, 'request')}, so no price can
          give that cost.
        </p>
      )}
      {modelsIn(trace, at).map((model) => (
        <Price
          key={[model.api, model.baseUrl, model.id].join(' ')}
          model={model}
          isUnknown={[...total.unpriced].some((other) => isSameModel(other, model))}
        />
      ))}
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

/** The models that have counted tokens, each as the session last had it. */
function modelsIn({ charges, head }: Trace, at: number): Model[] {
  const { model, sideModel } = agentOf(head)
  const charged = charges
    .filter(({ seq, usage }) => seq < at && usage)
    .map((charge) => charge.model)
  const models: Model[] = []

  for (const used of new Set(charged.reverse())) {
    if (used.api === 'demo' || models.some((other) => isSameModel(other, used))) continue
    models.unshift([model, sideModel].find((now) => now && isSameModel(now, used)) ?? used)
  }
  return models
}

interface PriceProps {
  readonly model: Model
  readonly isUnknown: boolean
}

/** It opens by itself for a model whose cost is unknown, and stays open while that is put right. */
function Price({ model, isUnknown }: PriceProps): ReactNode {
  const [wasUnknown] = useState(isUnknown)

  return (
    <details open={wasUnknown}>
      <summary>
        Price of <b>{model.id}</b>
      </summary>
      <PriceForm model={model} place="dialog">
        <p className="muted">
          {isUnknown && 'Its cost is unknown until it has one. '}In dollars per million tokens.
        </p>
      </PriceForm>
    </details>
  )
}
