import type { Needs } from '../../../experiments/running/needs'
import type { ExperimentChanges, ShownInvestigation } from '../../../worker/api'
import { asksForAccess, hasAccess } from '../../base/review/ask-first'
import { useAttachments } from '../../base/stores/attachments'
import { experimentService } from '../../base/stores/experiments'
import { attempt } from '../../base/stores/notices'
import { showDialog } from '../../base/stores/screen'
import { inOrder } from '../../base/stores/session'
import { CommandDialog, type ToolChoice, ToolsDialog } from './approval-dialogs'
import { attachmentFor } from './attachment'
import { causeService, changeInvestigation } from './service'
import { useShown } from './shown'

interface WorkOutline {
  /** The most runs that it may make, which the question about a command names. */
  readonly runs: number
  /** False for runs that end at the model's reply. */
  readonly runsTools?: boolean
  /** False for runs that our own loop makes, although the investigation has a command. */
  readonly runsCommand?: boolean
  /** In place of the investigation's own. */
  readonly needs?: Needs
}

type Work = (isApproved: boolean) => Promise<unknown>

/** An outline, or a way to work it out from the investigation as it is stored. */
type GivenOutline = WorkOutline | ((investigation: ShownInvestigation) => WorkOutline)

/** Starts work on the investigation on screen. Anything that the user must give or allow is asked for first. */
export function startWork(outline: GivenOutline, work: Work): void {
  const id = useShown.getState().investigation?.id
  if (id) attempt(askAndStart(id, outline, work))
}

/** Whether work would start with no question. */
export function asksNothing({ settings, needs }: ShownInvestigation): boolean {
  return !settings.command && !needs.problem && hasAccess(needs) && needs.approvals.length === 0
}

async function askAndStart(id: string, given: GivenOutline, work: Work): Promise<void> {
  // The click that leaves a field comes before that field's change is stored.
  const investigation = await inOrder(async () => (await causeService()).read(id))
  const outline = typeof given === 'function' ? given(investigation) : given
  const { runs, runsTools = true, runsCommand = true, needs = investigation.needs } = outline
  const { concurrency, agent } = investigation.settings
  const command = runsCommand ? investigation.settings.command : undefined
  const attachment = attachmentFor(investigation, useAttachments.getState().links)

  if (needs.problem) throw new Error(needs.problem)
  if (command && !attachment)
    throw new Error('The stepwell attach of this run has gone. Choose Go on in the browser.')
  if (asksForAccess(needs, () => attempt(askAndStart(id, given, work)))) return

  const begin = async (isApproved: boolean, changes?: ExperimentChanges): Promise<void> => {
    if (changes) await changeInvestigation(id, changes)
    await work(isApproved)
  }

  if (command)
    return showDialog(
      <CommandDialog
        {...{ command, runs, concurrency }}
        reset={attachment?.reset}
        onApprove={(concurrency) => attempt(begin(true, { concurrency }))}
      />,
    )

  const tools = runsTools ? needs.approvals : []
  if (tools.length === 0) return begin(false)

  const choose = (choice: ToolChoice): Promise<void> =>
    choice === 'simulate'
      ? begin(false, { agent: { ...agent, simulate: true } })
      : begin(choice === 'run')

  showDialog(<ToolsDialog {...{ tools, runs }} onChoose={(choice) => attempt(choose(choice))} />)
}

export function cancelWork(): void {
  const id = useShown.getState().investigation?.id
  if (id) attempt(experimentService().then((remote) => remote.cancel(id)))
}
