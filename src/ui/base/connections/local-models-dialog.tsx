import { Search } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { LOCAL_PRESETS, type LocalServer, lookFor } from '../../../providers/local-servers'
import { PRESETS } from '../../../providers/presets'
import { Button } from '../controls/button'
import { Dialog } from '../controls/dialog'
import { useProblem } from '../controls/problem'
import { BLANK, forPreset } from './connection-form'
import { fill, finishConnecting, saveAdded, withModels } from './save-form'

interface DialogProps {
  readonly onConnected?: () => Promise<void>
}

/** Looks for model servers as it opens, and connects to a model with one click. */
export function LocalModelsDialog({ onConnected }: DialogProps): ReactNode {
  const [looks, setLooks] = useState(1)
  const [problem, guard] = useProblem()

  const connect = async ({ preset, models }: LocalServer, id: string): Promise<void> => {
    const filled = fill({ ...BLANK, ...forPreset(preset), id }, undefined)

    await saveAdded(withModels(filled, filled.connection.used, models), false)
    finishConnecting(onConnected)
  }

  return (
    <Dialog title="Models on this computer" description="Click a model to connect it.">
      <div className="stack" aria-live="polite">
        {LOCAL_PRESETS.map((preset) => (
          <Server
            key={`${preset} ${looks}`}
            preset={preset}
            onPick={(server, id) => guard(() => connect(server, id))}
          />
        ))}
      </div>
      {problem}
      <Button icon={Search} className="push" onClick={() => setLooks(looks + 1)}>
        Look again
      </Button>
    </Dialog>
  )
}

interface ServerProps {
  readonly preset: LocalServer['preset']
  readonly onPick: (server: LocalServer, id: string) => void
}

function Server({ preset, onPick }: ServerProps): ReactNode {
  const [server, setServer] = useState<LocalServer>()

  useEffect(() => void lookFor(preset).then(setServer), [preset])

  return (
    <div>
      <h3 className="heading">{PRESETS[preset].name}</h3>
      <div className="row wrap">
        {!server?.models.length && <p className="muted">{server?.problem ?? 'Looking…'}</p>}
        {server?.models.map((id) => (
          <Button key={id} title={id} onClick={() => onPick(server, id)}>
            <span className="clip">{id}</span>
          </Button>
        ))}
      </div>
    </div>
  )
}
