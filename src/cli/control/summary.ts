import type { AttachmentSummary } from '../../attach/control-messages'
import type { AttachedSession } from '../../attach/session'
import type { Attachment } from '../attach/attachment'

export function sessionsOf({ runs }: Attachment): AttachedSession[] {
  return runs.flatMap(({ run }) => run.sessions)
}

/** What the Attach screen shows. */
export function summaryOf(attachment: Attachment): AttachmentSummary {
  const { command, names, variables, upstreams, reset } = attachment

  const runs = attachment.runs.map(({ run, values, status }) => ({
    id: run.id,
    values,
    status,
    sessions: run.sessions.map(({ info, isPaused, isSide }) => ({ info, isPaused, isSide })),
  }))
  return { command: command && [...command], names: [...names], reset, variables, upstreams, runs }
}
