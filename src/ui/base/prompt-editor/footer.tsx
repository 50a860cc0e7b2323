import { type ReactNode, useMemo } from 'react'
import { variablesIn } from '../../../agent/prompt'
import { count } from '../../../lib/numbers'
import { estimateTokens } from '../../../trace/overview/estimate'
import type { PromptEditorProps } from './props'

interface FooterProps extends Pick<PromptEditorProps, 'value' | 'hasValue'> {
  /** Of the text as it is typed, which may be ahead of `value`. */
  readonly length: number
}

export function Footer({ value, hasValue, length }: FooterProps): ReactNode {
  const names = useMemo(() => [...new Set(variablesIn(value))], [value])
  const unfilled = names.filter((name) => hasValue && !hasValue(name)).map((name) => `{{${name}}}`)

  return (
    <div className="row prompt-footer">
      <small className="prompt-unfilled clip grow">
        {unfilled.length > 0 && `No value for ${unfilled.join(', ')}`}
      </small>
      <small className="muted" title="An estimate, from the length">
        ~{count(estimateTokens(length), 'token')}
      </small>
    </div>
  )
}
