import type { ReactNode } from 'react'
import type { Part } from '../../../../cause/why/parts'
import type { TextRange } from '../../../../lib/find-text'
import type { ShownWhy } from '../../../../worker/api'
import { Dialog } from '../../../base/controls/dialog'
import { LongText } from '../../../base/controls/long-text'
import { showDialog, useScreen } from '../../../base/stores/screen'
import { selectEvent, selectSpan, useSession } from '../../../base/stores/session'

/** Where `showPart` leads, for the label of its button. */
export const PLACES: Record<Part['kind'], string> = {
  paragraph: 'prompt',
  description: 'request',
  tool: 'request',
  result: 'conversation',
  message: 'conversation',
}

export function showPart(part: Part, why: ShownWhy): void {
  if (part.kind === 'paragraph') {
    showDialog(<PromptDialog why={why} range={part.range} />)
  } else if ('seq' in part) {
    selectEvent(part.seq)
    useScreen.setState({ inspectorTab: 'Summary' })
  } else {
    const request = useSession.getState().view.trace.steps[why.step - 1]?.request

    if (request) selectSpan(request)
    useScreen.setState({ inspectorTab: 'Request' })
  }
}

interface PromptProps {
  readonly why: ShownWhy
  readonly range: TextRange
}

/** The Agent panel has the prompt as it is now, which may no longer hold the part. */
function PromptDialog({ why, range }: PromptProps): ReactNode {
  return (
    <Dialog title="The system prompt" description={`As it was at step ${why.step}.`} size="medium">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: It scrolls, so the keyboard must reach it. */}
      <div className="prose why-prompt" tabIndex={0}>
        <LongText text={why.prompt} marks={[{ ...range, isCurrent: true }]} />
      </div>
    </Dialog>
  )
}
