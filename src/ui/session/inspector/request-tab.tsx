import { Fragment, type ReactNode, useMemo, useState } from 'react'
import { BodyHasher } from '../../../agent/body-hash'
import { openRequest } from '../../../agent/state'
import { count, formatTokens } from '../../../lib/numbers'
import { oneLine } from '../../../lib/shorten'
import { describeModel } from '../../../providers/apis'
import { Button } from '../../base/controls/button'
import { Facts } from '../../base/controls/facts'
import { MenuButton } from '../../base/controls/menu'
import { Empty } from '../../base/controls/panel'
import { TextBlock } from '../../base/controls/text-block'
import { useIsAttached } from '../../base/stores/attachments'
import { attempt, notify } from '../../base/stores/notices'
import { useScreen } from '../../base/stores/screen'
import { selectEvent, useView } from '../../base/stores/session'
import { ContextMeter } from './context-meter'
import { partsOf, sharedPrefix } from './parts'
import { bodyOf, previousOf, type Rebuilt, requestOf } from './rebuilt'
import { asCurl, asSdkCode, sdkOf } from './snippets'
import { useSubject } from './subject'

const SHOWN_PARTS = 8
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
      <Parts rebuilt={rebuilt} />
      <TextBlock label="Body" text={body} tools={snippets} />
    </div>
  )
}

async function copy(text: string): Promise<void> {
  await navigator.clipboard.writeText(text)
  notify({ text: 'Copied. It reads the key from API_KEY.' })
}

function HashCheck({ rebuilt }: RequestProps): ReactNode {
  const { span } = rebuilt
  const body = bodyOf(rebuilt)
  const { state } = useView()
  const isAttached = useIsAttached()
  const hash = useMemo(() => new BodyHasher().hash([new TextEncoder().encode(body)]), [body])

  if (rebuilt.recordedBody !== undefined) return 'As it went out, apart from spacing and any key'
  if (!span && isAttached)
    return "Not sent. This is a preview: your agent's own body goes out, with your changes in it"
  if (!span && openRequest(state)?.stale)
    return 'The agent has changed. Step prepares this request again.'
  if (span?.start.type !== 'request/start') return 'Not sent'
  if (span.start.data.bodyHash === '') return 'Rebuilt from the import. The other tool sent its own'

  if (hash === span.start.data.bodyHash) return 'Matches what was sent'
  return (
    <span className="problem">
      Differs from what was sent. The log was changed, or another version wrote it.
    </span>
  )
}

/** Who put each part there, and where a provider's cache of the last request stops helping. */
function Parts({ rebuilt }: RequestProps): ReactNode {
  const { trace } = useView()
  const [all, setAll] = useState(false)

  const { parts, previous } = useMemo(() => {
    const before = previousOf(rebuilt, trace)
    return { parts: partsOf(rebuilt, trace), previous: before && partsOf(before, trace) }
  }, [rebuilt, trace])

  const shared = previous && sharedPrefix(parts, previous)
  const isBroken = previous && shared !== undefined && shared < previous.length
  const hidden = all ? 0 : Math.max(0, Math.min(parts.length - SHOWN_PARTS, shared ?? Infinity))

  const show = (seq: number): void => {
    selectEvent(seq)
    useScreen.setState({ inspectorTab: 'Summary' })
  }

  return (
    <>
      <ContextMeter rebuilt={rebuilt} />
      <ol className="parts" aria-label="Parts of the request">
        {hidden > 0 && (
          <li>
            <Button look="quiet" onClick={() => setAll(true)}>
              Show {count(hidden, 'earlier part')}
            </Button>
          </li>
        )}
        {[...parts.entries()].slice(hidden).map(([place, { group, source, text, tokens, seq }]) => (
          <Fragment key={place}>
            {place === shared && (
              <li className="prefix-end" data-broken={isBroken}>
                {isBroken
                  ? 'Differs from the last request here, which breaks caching'
                  : 'New since the last request'}
              </li>
            )}
            <li>
              <button
                type="button"
                className="row"
                disabled={seq === undefined}
                onClick={() => show(seq ?? 0)}
              >
                <i data-part={group} />
                <span className="clip grow">
                  <b>{source}</b> {oneLine(text, 120)}
                </span>
                <small>~{formatTokens(Math.round(tokens))}</small>
              </button>
            </li>
          </Fragment>
        ))}
      </ol>
    </>
  )
}
