import { type ReactNode, useState } from 'react'
import { openRequest } from '../../../agent/state'
import { configure } from '../../../formats/agent-file'
import { formatDuration } from '../../../lib/numbers'
import { describeModel } from '../../../providers/apis'
import { isTimed, lastOf, type RequestSpan, replyIn } from '../../../trace/span'
import type { Trace } from '../../../trace/trace'
import { useSessionModelItems } from '../../base/connections/model-menu'
import { Button } from '../../base/controls/button'
import { MenuButton } from '../../base/controls/menu'
import { TextBlock } from '../../base/controls/text-block'
import { useIsAttached } from '../../base/stores/attachments'
import { stopBy } from '../../base/stores/cursor'
import { rerun } from '../../base/stores/debugging'
import { attempt } from '../../base/stores/notices'
import { useView } from '../../base/stores/session'
import { agentOf } from '../../base/stores/sessions'
import { isHeld } from '../../base/stores/status'
import { UsageFacts } from '../usage/usage-facts'
import { ContentEditor } from './content-editor'
import { ContentView } from './content-view'
import { LaterChanges, useLaterChanges } from './later-changes'

const OTHER_MODEL = 'Retry with another model'

interface RequestProps {
  readonly span: RequestSpan
}

export function RequestSummary({ span }: RequestProps): ReactNode {
  const { state, trace, at } = useView()
  // An attached agent has had the error by now, so it is too late to answer.
  const isAttached = useIsAttached()
  const error = lastOf(span, 'request/error', Infinity)?.data.error
  const isOpen = openRequest(state)?.phase === 'failed' && trace.lastBefore(at, 'request') === span

  return (
    <>
      <RetryChanges span={span} />
      {error && <TextBlock label={`Error: ${error.kind}`} text={error.message} />}
      <ContentView label="Reply" span={span} />
      <RequestFacts span={span} />
      {isOpen && !isAttached && <AnswerForModel />}
    </>
  )
}

interface FactsProps extends RequestProps {
  /** For a request that is not the one in the title, which gives its own. */
  readonly withDuration?: boolean
}

export function RequestFacts({ span, withDuration }: FactsProps): ReactNode {
  const finish = replyIn(span, Infinity)?.data.finish
  const took = isTimed(span) && span.end ? span.end.time - span.start.time : 0
  const facts = {
    Model: span.start.input ? 'You' : describeModel(span.config),
    Duration: withDuration && took > 0 && formatDuration(took),
    Ended: finish !== 'stop' && finish,
  }

  return <UsageFacts span={span} facts={facts} />
}

function retryPoint(trace: Trace, span: RequestSpan): number {
  return stopBy(trace, span.seq)?.seq ?? 1
}

export function RequestActions({ span }: RequestProps): ReactNode {
  const { trace } = useView()
  const agent = agentOf(trace.head)
  const key = span.purpose !== 'main' && agent.sideModel ? 'sideModel' : 'model'
  const at = retryPoint(trace, span)
  const models = useSessionModelItems(agent[key] ?? agent.model, (model) =>
    rerun(at, {}, configure({ [key]: model })),
  )
  const isAttached = useIsAttached()
  if (span.start.input) return null

  return (
    <span className="joined-buttons">
      <Button
        title={
          isAttached ? 'Start the command again, and send this anew' : 'Send it again, in a fork'
        }
        onClick={() => attempt(rerun(at))}
      >
        Retry from here
      </Button>
      {!isAttached && (
        <MenuButton items={models} className="icon" aria-label={OTHER_MODEL} title={OTHER_MODEL} />
      )}
    </span>
  )
}

/** A retry has the agent as it is now. Where that has changed since, the old one is offered too. */
function RetryChanges({ span }: RequestProps): ReactNode {
  const at = retryPoint(useView().trace, span)
  const changes = useLaterChanges(at)
  if (span.start.input || changes.length === 0) return null

  return (
    <>
      <LaterChanges names={changes} />
      <Button
        title="With the agent as it was then"
        onClick={() => attempt(rerun(at, { withLatestAgent: false }))}
      >
        Retry the original
      </Button>
    </>
  )
}

export function AnswerForModel(): ReactNode {
  const view = useView()
  const [answering, setAnswering] = useState(false)
  if (!isHeld(view)) return null

  if (!answering) return <Button onClick={() => setAnswering(true)}>Answer for the model</Button>
  return (
    <ContentEditor
      label="Reply"
      message={{ content: [], isError: false }}
      toEdit={({ content }) => ({ kind: 'reply', content })}
      onDone={() => setAnswering(false)}
    />
  )
}
