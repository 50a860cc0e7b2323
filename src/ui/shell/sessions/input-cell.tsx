import { Bot, GitFork } from 'lucide-react'
import type { ReactNode } from 'react'
import { isSubAgent } from '../../../formats/sub-agents'
import { hrefOf } from '../../base/stores/route'
import { nameOf } from '../../base/stores/sessions'
import type { Row } from './rows'

/** The first message, under the session's name unless that only repeats how the message begins. */
export function InputCell({ row }: { readonly row: Row }): ReactNode {
  const { record, parent, summary } = row
  const name = nameOf(record)
  const input = summary?.input ?? ''
  const isNamed = input !== '' && !input.startsWith(name.replace(/…$/, ''))
  const label = isNamed ? name : input || name

  const [Icon, kind] = isSubAgent(record) ? [Bot, 'Sub-agent'] : [GitFork, 'Fork']
  const origin = parent ? `${kind} of ${nameOf(parent)}` : kind

  return (
    <div className="row">
      {record.parent && (
        <span className="origin" role="img" aria-label={origin} title={origin}>
          <Icon aria-hidden />
        </span>
      )}
      <div className="grow">
        <a
          className={isNamed ? 'clip' : 'two-lines'}
          href={hrefOf({ session: record.id })}
          title={label}
          dir="auto"
        >
          {label}
        </a>
        {isNamed && (
          <p className="clip muted" title={input} dir="auto">
            {input}
          </p>
        )}
      </div>
    </div>
  )
}
