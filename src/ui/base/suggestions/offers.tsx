import { Lightbulb } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Offer } from '../../../cause/fix/offer'
import type { Model } from '../../../log/request'
import { describeModel } from '../../../providers/apis'
import { onConnection } from '../../../providers/model'
import { ConnectionDialog } from '../connections/lazy'
import { useAddedConnection, useModelItems } from '../connections/model-menu'
import { Button } from '../controls/button'
import { MenuButton } from '../controls/menu'
import { showDialog } from '../stores/screen'
import type { FixHost } from './fix-host'
import { type FixView, noteWork, requestFixes, useFixWork } from './use-fixes'

const GO_ON = { resume: 'Go on measuring', extend: 'Measure more' }

interface OffersProps {
  readonly host: FixHost
  readonly view: FixView
}

/** What can be started now, each with its likely cost. */
export function Offers({ host, view: { fixes, suggest, goOn } }: OffersProps): ReactNode {
  const { proposer: chosen } = useFixWork(host.id)
  const proposer = typeof suggest === 'object' ? suggest.proposer : undefined
  const isBlocked = host.isReadOnly || host.isRunning
  const hasBetter = fixes?.suggestions.some(({ verdict }) => verdict === 'better')

  const ask = (): void =>
    requestFixes(host, { kind: 'suggest', target: host.target, proposer: chosen })

  return (
    <>
      {goOn && (
        <div className="row wrap">
          <Button
            look={hasBetter ? 'plain' : 'primary'}
            disabled={isBlocked || typeof goOn.offer === 'string'}
            onClick={() => requestFixes(host, { kind: goOn.kind })}
          >
            {GO_ON[goOn.kind]}
          </Button>
          <span className="muted">
            {typeof goOn.offer === 'string' ? goOn.offer : `${goOn.offer.cost}.`}
          </span>
        </div>
      )}
      <div className="field">
        <div className="row wrap">
          <Button
            look={fixes ? 'plain' : 'primary'}
            icon={Lightbulb}
            disabled={isBlocked || !proposer || lacksServer(proposer)}
            onClick={ask}
          >
            {fixes ? 'Suggest others' : 'Suggest a fix'}
          </Button>
          {proposer && <ProposerMenu id={host.id} model={proposer} />}
        </div>
        <small className="muted">{describeOffer(suggest)}</small>
      </div>
    </>
  )
}

/** As an attached agent's model does, since only that agent has its key. */
function lacksServer({ api, baseUrl, id }: Model): boolean {
  return api !== 'demo' && !(baseUrl && id)
}

function describeOffer(offer: Offer | string | undefined): string | undefined {
  if (typeof offer !== 'object') return offer

  const lack =
    offer.proposer && lacksServer(offer.proposer) ? 'Choose a model to propose them. ' : ''
  return `Proposes up to three small edits, and measures them: ${offer.cost}. ${lack}Nothing changes until you take one.`
}

function ProposerMenu({ id, model }: { readonly id: string; readonly model: Model }): ReactNode {
  const choose = async (proposer: Model): Promise<void> =>
    noteWork(id, { proposer, stopped: undefined })
  const items = useModelItems(model, choose)

  useAddedConnection((choice) => lacksServer(model) && choose(onConnection(model, choice)))

  return (
    <>
      <MenuButton items={items} look="quiet">
        <span className="clip">Proposer: {lacksServer(model) ? 'none' : describeModel(model)}</span>
      </MenuButton>
      {lacksServer(model) && (
        <Button onClick={() => showDialog(<ConnectionDialog />)}>Connect a model</Button>
      )}
    </>
  )
}
