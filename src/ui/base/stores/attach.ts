import { proxy } from 'comlink'
import { controlUrl } from '../../../attach/control-address'
import type { RequestOf, RunSummary } from '../../../attach/control-messages'
import type { Change } from '../../../debugger/attached'
import { commandLine } from '../../../lib/command-line'
import type { LinkState } from '../../../worker/api'
import { admitting } from './admit'
import { followRun } from './attach-follow'
import {
  type AttachedPlace,
  currentRun,
  saveAddresses,
  savedAddresses,
  useAttachments,
} from './attachments'
import { experimentService, openExperiment } from './experiments'
import { enable, isEnabled } from './grants'
import { notify } from './notices'
import { inOrder, useSession } from './session'
import { worker } from './worker'

const service = worker.attachService().then(async (remote) => {
  await remote.watch(proxy(receive))
  return admitting(remote)
})

function receive(links: LinkState[]): void {
  const gone = links.filter(({ isGone }) => isGone).map(({ address }) => address)
  const saved = savedAddresses()

  useAttachments.setState({ links })
  if (saved.some((address) => gone.includes(address)))
    saveAddresses(saved.filter((address) => !gone.includes(address)))
}

export async function connectSaved(): Promise<void> {
  const remote = await service
  await Promise.all(savedAddresses().map((address) => remote.connect(address)))
}

/** Follows the URL that `stepwell attach` printed. */
export async function openAddress(address: string): Promise<void> {
  controlUrl(address)
  saveAddresses([...new Set([...savedAddresses(), address])])

  await connectSaved()
  followRun(address)
}

export async function startRun(address: string, options: RequestOf<'start'>): Promise<void> {
  followRun(address, await (await service).start(address, options))
}

/** Opens a workbench for a process's command, with the prompts and values of `run`, or else of its last. */
export async function openCommandWorkbench(
  { summary }: LinkState,
  run?: RunSummary,
): Promise<void> {
  const { command, runs = [] } = summary ?? {}
  if (!command) throw new Error('This stepwell attach has no command to start.')

  const taken = run ?? runs.findLast(({ sessions }) => sessions.length > 0) ?? runs.at(-1)
  openExperiment(await (await inOrder(experimentService)).addForCommand(command, taken))
}

export async function stopRun(address: string): Promise<void> {
  await (await service).stop(address)
}

export function stopCurrentRun(): Promise<void> {
  return stopRun(placeOfSession().link.address)
}

/** Starts the command again. The recording answers it up to `length`, where the changes apply. */
export async function rerunCommand(from: Omit<RequestOf<'rerun'>, 'sessionId'>): Promise<void> {
  const { address, summary } = placeOfSession().link
  const sessionId = useSession.getState().id

  if (summary?.command) await confirmRerun(commandLine(summary.command))
  followRun(address, await (await service).rerun(address, { ...from, sessionId }))

  if (!summary?.command)
    notify({
      text: 'Start your agent again. The recording answers its earlier steps, and your tools run for them too.',
    })
}

async function confirmRerun(command: string): Promise<void> {
  const permission = `Run again: ${command}`
  if (isEnabled(permission)) return

  const question = [
    `Start this command again?\n\n${command}`,
    'The recording answers the earlier steps, at no cost. But your real tools run for those steps too, so what they send or change happens again.',
    'You are asked once for each command.',
  ]
  if (!confirm(question.join('\n\n'))) throw new Error('The command was not started again.')
  await enable(permission)
}

/** Of the whole run while its process is there, and otherwise of the session on screen. */
export function readChanges(): Promise<Change[]> {
  // The click that asks for them may be the one that saves a field.
  return inOrder(async () => {
    const ids = currentRun()?.run.sessions.map(({ info }) => info.id)
    return (await service).changesOf(ids ?? [useSession.getState().id])
  })
}

function placeOfSession(): AttachedPlace {
  const place = currentRun()
  if (!place) throw new Error('stepwell attach does not answer. Is it suspended?')
  return place
}
