import { KeyRound } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../controls/button'
import { keyOf, useConnectionOf } from '../stores/connections'
import { useGrants } from '../stores/grants'
import { showDialog } from '../stores/screen'
import { useView } from '../stores/session'
import { agentOf } from '../stores/sessions'
import { ConnectionDialog } from './lazy'

/** Asks for the key of a connection that the agent uses, if it went with another tab. */
export function KeyBanner(): ReactNode {
  const { model, sideModel } = agentOf(useView().state)
  const connections = [useConnectionOf(model), useConnectionOf(sideModel ?? model)]
  useGrants()

  const keyless = connections.find((connection) => connection?.needsKey && !keyOf(connection))
  if (!keyless) return null

  return (
    <div className="banner">
      <KeyRound aria-hidden />
      <span className="clip">This tab has no key for {keyless.name}.</span>
      <Button look="quiet" onClick={() => showDialog(<ConnectionDialog edited={keyless} />)}>
        Enter the key
      </Button>
    </div>
  )
}
