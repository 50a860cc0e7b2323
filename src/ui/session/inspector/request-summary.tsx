import { RotateCw } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { openRequest } from '../../../agent/state'
import { controls } from '../../../debugger/state'
import { configure } from '../../../formats/agent-file'
import type { Draft } from '../../../log/events'
import { describeModel } from '../../../providers/wire-formats'
import { isTimed, lastOf, type RequestSpan, replyIn } from '../../../trace/span'
import { useModelItems } from '../../base/connections/model-menu'
import { Button } from '../../base/controls/button'
import { MenuButton } from '../../base/controls/menu'
import { TextBlock } from '../../base/controls/text-block'
import { formatDuration } from '../../base/format'
import { fork } from '../../base/stores/debugging'
import { attempt } from '../../base/stores/notices'
import { useView } from '../../base/stores/session'
import { agentOf } from '../../base/stores/sessions'
import { isHeld } from '../../base/stores/status'
import { UsageFacts } from '../usage/usage-facts'
import { ContentEditor } from './content-editor'
import { ContentView } from './content-view'

interface RequestProps {
  readonly span: RequestSpan
}

export function RequestSummary({ span }: RequestProps): ReactNode {
  const { state, trace, at } = useView()
  const error = lastOf(span, 'request/error', Infinity)?.data.error
  const isOpen = openRequest(state)?.phase === 'failed' && trace.lastBefore(at, 'request') === span

  return (
    <>
      {error && <TextBlock label={`Error: ${error.kind}`} text={error.message} />}
      <ContentView label="Reply" span={span} />
      <RequestFacts span={span} />
      <Retry span={span} />
      {isOpen && <AnswerForModel />}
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
  const agent = agentOf(useView().state)
  const key = span.purpose !== 'main' && agent.sideModel ? 'sideModel' : 'model'

  const retry = (...changes: Draft[]): Promise<void> =>
    fork({ at: span.seq, inputs: [...changes, controls.continue] })
  const items = useModelItems(agent[key] ?? agent.model, (model) =>
    retry(configure({ [key]: model })),
  )
  if (span.start.input) return null

  return (
    <div className="row wrap">
      <Button
        icon={RotateCw}
        once
        title="Send it again, in a fork"
        onClick={() => attempt(retry())}
      >
        Retry from here
      </Button>
      <MenuButton items={items} aria-label="Retry with another model">
        Another model
      </MenuButton>
    </div>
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
