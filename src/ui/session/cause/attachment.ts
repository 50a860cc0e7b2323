import type { AttachmentSummary } from '../../../attach/control-messages'
import type { LinkState, ShownInvestigation } from '../../../worker/api'
import { liveSessions } from '../../base/stores/attachments'

/** The `stepwell attach` that can start an investigation's command, while it is there. */
export function attachmentFor(
  { settings }: ShownInvestigation,
  links: readonly LinkState[],
): AttachmentSummary | undefined {
  return links.findLast((link) =>
    liveSessions([link]).some(({ info }) => info.id === settings.startSession),
  )?.summary
}
