import { Play, Square } from 'lucide-react'
import type { ReactNode } from 'react'
import { commandLine } from '../../../lib/command-line'
import { count } from '../../../lib/numbers'
import { describeModel } from '../../../providers/apis'
import type { ModelChoice } from '../../../providers/model'
import { ConnectionDialog } from '../../base/connections/lazy'
import { useAddedConnection, useChoiceItems } from '../../base/connections/model-menu'
import { Button } from '../../base/controls/button'
import { Form } from '../../base/controls/form'
import { MenuButton } from '../../base/controls/menu'
import { Problem } from '../../base/controls/problem'
import { useAttachments } from '../../base/stores/attachments'
import { attempt } from '../../base/stores/notices'
import { showDialog } from '../../base/stores/screen'
import { inOrder } from '../../base/stores/session'
import { leaveField } from '../../base/stores/unsaved'
import { attachmentFor } from './attachment'
import { CapFields } from './cap-fields'
import { MissingResults } from './missing-results'
import { startSearch } from './search'
import { causeService } from './service'
import { type InvestigationProps, useShown } from './shown'
import { cancelWork } from './work'

export function Progress({ investigation }: InvestigationProps): ReactNode {
  const { cause, maxRuns } = investigation
  const isOwn = useShown(({ access }) => access === 'own')

  return (
    <div className="row cause-progress">
      <output aria-label="Search status">
        Searching: {count(cause.runs, 'rerun')}, of at most {maxRuns}
      </output>
      <progress className="grow" aria-label="Reruns finished" value={cause.runs} max={maxRuns} />
      <Button icon={Square} disabled={!isOwn} onClick={cancelWork}>
        Cancel
      </Button>
    </div>
  )
}

/** Says what a search would take, and starts it or goes on with it. */
export function SearchForm({ investigation }: InvestigationProps): ReactNode {
  const { id, settings, cause, phase, stopped, estimate, needs, lacksServer } = investigation
  const isOwn = useShown(({ access }) => access === 'own')
  const isAttached = useAttachments(({ links }) => Boolean(attachmentFor(investigation, links)))
  const canStart = !needs.problem && (isAttached || !settings.command)

  const start = (): void => {
    leaveField()
    startSearch(id)
  }

  return (
    <fieldset className="stack search-form" aria-label="Search" disabled={!isOwn}>
      {phase === 'interrupted' && <p>The search was interrupted. Its finished reruns are kept.</p>}
      {stopped && <p role="alert">{stopped}</p>}
      <MissingResults investigation={investigation} />
      {settings.command ? (
        <CommandLine id={id} command={settings.command} isAttached={isAttached} />
      ) : (
        <ModelLine investigation={investigation} />
      )}
      {needs.problem && !lacksServer && <Problem>{needs.problem}</Problem>}
      <Form onSubmit={start}>
        {canStart && <output aria-label="Likely cost">{estimate}</output>}
        <div className="row wrap cap-fields">
          <CapFields investigation={investigation} />
          <Button type="submit" look="primary" icon={Play} disabled={!canStart}>
            {cause.runs > 0 || phase === 'interrupted' ? 'Go on' : 'Start'}
          </Button>
        </div>
      </Form>
    </fieldset>
  )
}

/** Names the model that will be asked. An imported one has no server, so the user gives it a connection. */
function ModelLine({ investigation }: InvestigationProps): ReactNode {
  const { id, model, lacksServer, cause } = investigation

  const connect = (choice: ModelChoice): Promise<void> =>
    inOrder(async () => (await causeService()).connect(id, choice))
  const items = useChoiceItems(connect)
  useAddedConnection((choice) => lacksServer && attempt(connect(choice)))

  const canChoose = lacksServer || (model.api !== 'demo' && cause.runs === 0)

  return (
    <div className="row">
      <p className="grow">
        {lacksServer ? (
          <>
            <b>{describeModel(model)}</b> came with a file, and has no server to rerun it on.
          </>
        ) : (
          <>
            Reruns ask <b>{describeModel(model)}</b>
            {model.api === 'demo' ? '.' : ` at ${model.baseUrl}.`}
          </>
        )}
      </p>
      {canChoose && items.length > 0 && (
        <MenuButton items={items}>{lacksServer ? 'Use a connection' : 'Model'}</MenuButton>
      )}
      {lacksServer && items.length === 0 && (
        <Button onClick={() => showDialog(<ConnectionDialog />)}>Connect a model</Button>
      )}
    </div>
  )
}

interface CommandProps {
  readonly id: string
  readonly command: readonly string[]
  readonly isAttached: boolean
}

function CommandLine({ id, command, isAttached }: CommandProps): ReactNode {
  const goOnHere = (): void => attempt(inOrder(async () => (await causeService()).dropCommand(id)))

  if (isAttached)
    return (
      <p>
        Each rerun starts <code>{commandLine(command)}</code>, with your real tools.
      </p>
    )

  return (
    <div className="row">
      <p className="grow">
        The stepwell attach that ran <code>{commandLine(command)}</code> has gone. In the browser,
        the search starts afresh, and the recording answers in place of your tools.
      </p>
      <Button onClick={goOnHere}>Go on in the browser</Button>
    </div>
  )
}
