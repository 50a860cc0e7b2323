import type { ReactNode } from 'react'
import type { Result } from '../../../formats/result'
import { indentJson } from '../../base/format'
import { Markdown } from '../../base/markdown/markdown'

const LONG = { chars: 420, lines: 9 }

type Said = Pick<Result, 'output' | 'turns'>

/** Whether it would make its row too tall to compare with the next. */
export function isLong({ output, turns = [] }: Said): boolean {
  const earlier = turns.flatMap(({ user, reply }, place) =>
    place < turns.length - 1 ? [user, reply] : [user],
  )
  const text = [...earlier, output].join('\n')

  return text.length > LONG.chars || text.split('\n').length > LONG.lines
}

/** A run's answer, or all the turns of its conversation. */
export function AnswerText({ result }: { readonly result: Result }): ReactNode {
  const { output, turns = [], isBroken } = result
  if (turns.length === 0) return (output || !isBroken) && <Reply text={output} />

  return (
    <ol className="turns">
      {Array.from(turns.entries(), ([place, { user, reply, isSimulated }]) => (
        <li key={place}>
          {user && (
            <p className="said" dir="auto">
              <b>{isSimulated ? 'Simulated user' : 'User'}</b> {user}
            </p>
          )}
          {(reply || !isBroken) && (
            <Reply text={place === turns.length - 1 && reply ? output || reply : reply} />
          )}
        </li>
      ))}
    </ol>
  )
}

function Reply({ text }: { readonly text: string }): ReactNode {
  if (text === '') return <p className="muted">No text</p>

  // Markdown would run the lines of JSON together.
  return /^\s*(\{\s*"|\[\s*[{"])/.test(text) ? (
    <pre>{indentJson(text)}</pre>
  ) : (
    <Markdown text={text} isStreaming={false} />
  )
}
