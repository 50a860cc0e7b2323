import type { ReactNode } from 'react'
import { BodyHasher } from '../../../agent/body-hash'
import { openRequest } from '../../../agent/state'
import { memoize } from '../../../lib/memoize'
import { describeModel } from '../../../providers/apis'
import { Facts } from '../../base/controls/facts'
import { MenuButton } from '../../base/controls/menu'
import { Empty } from '../../base/controls/panel'
import { TextBlock } from '../../base/controls/text-block'
import { useIsAttached } from '../../base/stores/attachments'
import { attempt, notify } from '../../base/stores/notices'
import { useView } from '../../base/stores/session'
import { ContextMeter } from './context-meter'
import { PartList } from './part-list'
import { bodyOf, type Rebuilt, requestOf } from './rebuilt'
import { asCurl, asSdkCode, sdkOf } from './snippets'
import { useSubject } from './subject'

export const NO_REQUEST = (
  <Empty>Select a request, a step or a call to see exactly what the model was sent.</Empty>
)

interface RequestProps {
  readonly rebuilt: Rebuilt
}

export function RequestTab(): ReactNode {
  const rebuilt = requestOf(useSubject(), useView())
  if (!rebuilt) return NO_REQUEST

  const { request } = rebuilt
  const body = bodyOf(rebuilt)
  const copyAs = (label: string, write: typeof asCurl) => ({
    label,
    run: () => attempt(copy(write(body, request.config))),
  })

  const snippets = (
    <MenuButton
      items={[copyAs('curl', asCurl), copyAs(`${sdkOf(request.config).library} code`, asSdkCode)]}
      look="quiet"
    >
      Copy as
    </MenuButton>
  )

  return (
    <div className="scroller stack padded" key={rebuilt.seq}>
      <Facts
        facts={{
          Purpose: request.purpose,
          Model: describeModel(request.config),
          Body: <HashCheck rebuilt={rebuilt} />,
        }}
      />
      <ContextMeter rebuilt={rebuilt} />
      <PartList rebuilt={rebuilt} />
      <TextBlock label="Body" text={body} tools={snippets} />
    </div>
  )
}

async function copy(text: string): Promise<void> {
  await navigator.clipboard.writeText(text)
  notify({ text: 'Copied. It reads the key from API_KEY.' })
}

const hashOf = memoize((rebuilt: Rebuilt) =>
  new BodyHasher().hash([new TextEncoder().encode(bodyOf(rebuilt))]),
)

function HashCheck({ rebuilt }: RequestProps): ReactNode {
  const { span } = rebuilt
  const { state } = useView()
  const isAttached = useIsAttached()

  if (rebuilt.recordedBody !== undefined) return 'As it went out, apart from spacing and any key'
  if (!span && isAttached)
    return "Not sent. This is a preview: your agent's own body goes out, with your changes in it"
  if (!span && openRequest(state)?.stale)
    return 'The agent has changed. Step prepares this request again.'
  if (span?.start.type !== 'request/start') return 'Not sent'
  if (span.start.data.bodyHash === '') return 'Rebuilt from the import. The other tool sent its own'

  if (hashOf(rebuilt) === span.start.data.bodyHash) return 'Matches what was sent'
  return (
    <span className="problem">
      Differs from what was sent. The log was changed, or another version wrote it.
    </span>
  )
}
