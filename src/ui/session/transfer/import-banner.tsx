import { ChevronDown, ChevronUp, FileInput } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { describeImport, importedSlice, lacksConnection } from '../../../debugger/imported'
import { controls } from '../../../debugger/state'
import { isSimulating } from '../../../plugins/simulate'
import { ConnectionDialog } from '../../base/connections/lazy'
import { useModelItems } from '../../base/connections/model-menu'
import { Button, IconButton } from '../../base/controls/button'
import { Check } from '../../base/controls/fields'
import { MenuButton } from '../../base/controls/menu'
import { stopBy } from '../../base/stores/cursor'
import { changeAgent, fork } from '../../base/stores/debugging'
import { attempt } from '../../base/stores/notices'
import { showDialog } from '../../base/stores/screen'
import { useView } from '../../base/stores/session'
import { agentOf } from '../../base/stores/sessions'

const SUPPLIED = ['the system prompt', 'tool schemas']

/** Says what came in and what the format lacks, until the session has been run on. */
export function ImportBanner(): ReactNode {
  const { trace, state } = useView()
  const { source, isForked } = importedSlice.of(trace.head)
  const hasAddress = !lacksConnection(trace.head)
  const last = trace.lastBefore(Infinity, 'turn')
  if (!source || (hasAddress && (isForked || (last?.seq ?? 0) >= source.until))) return null

  const isCutShort = last?.end?.type === 'turn/end' && last.end.data.reason.kind === 'aborted'
  const stop =
    trace.stops.findLast(({ name }) => name === 'before request' || name === 'after response') ??
    stopBy(trace, Infinity)

  return (
    <div className="banner past wordy">
      <FileInput aria-hidden />
      <OneLine>
        {describeImport(source)}
        {source.attach && ' From here it runs in the browser, where your tools do not.'}
        {source.unread && ' Search Events for “Unread” to see what was not read.'}
        {source.lacks.some((what) => SUPPLIED.includes(what)) &&
          ' You can supply a prompt and paste tool definitions in the Agent panel.'}
      </OneLine>
      {hasAddress ? (
        <Check
          label="Simulate missing results"
          value={isSimulating(state)}
          onChange={(simulate) => attempt(changeAgent({ simulate }))}
        />
      ) : (
        <Connect />
      )}
      {hasAddress && isCutShort && (
        <Button
          look="quiet"
          onClick={() => attempt(fork({ at: stop?.seq, inputs: [controls.continue] }))}
        >
          Run on from its end
        </Button>
      )}
    </div>
  )
}

/** A text that takes one line until the user asks for all of it. */
function OneLine({ children }: { readonly children: ReactNode }): ReactNode {
  const [isWhole, setWhole] = useState(false)

  return (
    <>
      <span className={isWhole ? undefined : 'clip'}>{children}</span>
      <IconButton
        icon={isWhole ? ChevronUp : ChevronDown}
        label="The whole banner"
        aria-expanded={isWhole}
        onClick={() => setWhole(!isWhole)}
      />
    </>
  )
}

function Connect(): ReactNode {
  const { model } = agentOf(useView().state)
  // The first item is the demo model, which knows only the examples.
  const [, ...saved] = useModelItems(model, (chosen) => changeAgent({ model: chosen }))
  const add = { label: 'Another connection', run: () => showDialog(<ConnectionDialog />) }

  if (saved.length === 0)
    return (
      <Button look="quiet" onClick={add.run}>
        Connect a model
      </Button>
    )

  return (
    <MenuButton items={[...saved, add]} look="quiet">
      Connect a model
    </MenuButton>
  )
}
