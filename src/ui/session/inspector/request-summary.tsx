import { RotateCw } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { openRequest } from '../../../agent/state'
import { configure } from '../../../formats/agent-file'
import { formatDuration } from '../../../lib/numbers'
import { describeModel } from '../../../providers/apis'
import { isTimed, lastOf, type RequestSpan, replyIn } from '../../../trace/span'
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
      {error && <TextBlock label={`Error: ${error.kind}`} text={error.message} />}
      <ContentView label="Reply" span={span} />
      <RequestFacts span={span} />
      <Retry span={span} />
      {isOpen && !isAttached && <AnswerForModel />}
    </>
  )
}

export function RequestFacts({ span }: RequestProps): ReactNode {
  const finish = replyIn(span, Infinity)?.data.finish
  const facts = {
    Model: span.start.input ? 'You' : describeModel(span.config),
    Duration: isTimed(span) && span.end && formatDuration(span.end.time - span.start.time),
    Ended: finish !== 'stop' && finish,
  }

  return <UsageFacts span={span} facts={facts} />
}

function Retry({ span }: RequestProps): ReactNode {
  const { trace } = useView()
  const agent = agentOf(trace.head)
  const key = span.purpose !== 'main' && agent.sideModel ? 'sideModel' : 'model'
  const at = stopBy(trace, span.seq)?.seq ?? 1
  const changes = useLaterChanges(at)
  const models = useSessionModelItems(agent[key] ?? agent.model, (model) =>
    rerun(at, {}, configure({ [key]: model })),
  )
  const isAttached = useIsAttached()
  if (span.start.input) return null

  return (
    <>
      <div className="row wrap">
        <Button
          icon={RotateCw}
          title={
            isAttached ? 'Start the command again, and send this anew' : 'Send it again, in a fork'
          }
          onClick={() => attempt(rerun(at))}
        >
          Retry from here
        </Button>
        {changes.length > 0 && (
          <Button
            title="With the agent as it was then"
            onClick={() => attempt(rerun(at, { withLatestAgent: false }))}
          >
            Retry the original
          </Button>
        )}
        {!isAttached && (
          <MenuButton items={models} aria-label="Retry with another model">
            Another model
          </MenuButton>
        )}
      </div>
      <LaterChanges names={changes} />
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
