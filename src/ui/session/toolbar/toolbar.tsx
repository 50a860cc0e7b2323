import './toolbar.css'
import { GitFork } from 'lucide-react'
import type { ReactNode } from 'react'
import { debugSlice } from '../../../debugger/state'
import { isSubAgent } from '../../../formats/sub-agents'
import { KeyBanner } from '../../base/connections/key-banner'
import { ModelMenu } from '../../base/connections/model-menu'
import { Button, IconButton } from '../../base/controls/button'
import { lazyPart } from '../../base/controls/lazy-part'
import { MoreMenu } from '../../base/controls/menu'
import { ReviewBanner } from '../../base/review/review-banner'
import { useCurrentRun, useIsAttached } from '../../base/stores/attachments'
import { fork } from '../../base/stores/debugging'
import { attempt } from '../../base/stores/notices'
import { useView, type View } from '../../base/stores/session'
import { nameOf, useCurrentRecord } from '../../base/stores/sessions'
import { statusOf } from '../../base/stores/status'
import { ExportMenu } from '../transfer/export-menu'
import { ImportBanner } from '../transfer/import-banner'
import { sessionActions } from './actions'
import { Banner } from './banner'
import { BreakpointsButton } from './breakpoints-button'
import { COMMANDS, type Command } from './commands'

const SubAgentBanner = lazyPart(async () => (await import('./sub-agent-banner')).SubAgentBanner)
const AttachedBanner = lazyPart(
  async () => (await import('../attached/attached-banner')).AttachedBanner,
)

/** These commands show their names. The rest are icons, as in a browser's tools. */
const WORDED = ['Continue', 'Step']

export function Toolbar({ onOpenPalette }: { readonly onOpenPalette: () => void }): ReactNode {
  const view = useView()
  const isAttached = useIsAttached()
  const record = useCurrentRecord()
  const name = nameOf(record)
  const status = statusOf(view.trace.head, view.trace.steps.length)
  const because = debugSlice.of(view.trace.head).pausedAt?.because
  const palette = { label: 'All commands', hint: 'Ctrl+K or ⌘K', run: onOpenPalette }

  return (
    <header>
      <div className="toolbar">
        <div className="toolbar-title">
          <h1 className="clip" title={name}>
            {name}
          </h1>
          {isAttached ? (
            <small className="clip muted">{view.state.config.model.id}</small>
          ) : (
            <ModelMenu />
          )}
        </div>

        <output
          className="agent-status clip"
          aria-label="Agent status"
          data-kind={status.kind}
          title={because ?? status.text}
        >
          {status.text}
        </output>

        <div className="row">
          {COMMANDS.map((command) => (
            <CommandButton key={command.name} command={command} view={view} />
          ))}
        </div>

        <div className="row">
          <BreakpointsButton />
          <Button
            icon={GitFork}
            title="Start a new session from the cursor"
            onClick={() => attempt(fork())}
          >
            Fork
          </Button>
          <ExportMenu />
          <MoreMenu items={[...sessionActions(), palette]} label="More" />
        </div>
      </div>
      <Banner />
      {record && isSubAgent(record) && <SubAgentBanner record={record} />}
      {isAttached ? (
        <AttachedBanner />
      ) : (
        <>
          <ImportBanner />
          <ReviewBanner />
          <KeyBanner />
        </>
      )}
    </header>
  )
}

function CommandButton({
  command,
  view,
}: {
  readonly command: Command
  readonly view: View
}): ReactNode {
  const { name, icon, does, keys, repeats, run, isEnabled } = command
  // Stop depends on whether an attached command still runs.
  useCurrentRun()

  const shared = {
    icon,
    repeats,
    title: `${name} (${keys}): ${does}`,
    disabled: !isEnabled(view),
    onClick: run,
  }

  if (!WORDED.includes(name)) return <IconButton look="plain" label={name} {...shared} />
  return (
    <Button look={name === 'Continue' ? 'primary' : 'plain'} {...shared}>
      {name}
    </Button>
  )
}
