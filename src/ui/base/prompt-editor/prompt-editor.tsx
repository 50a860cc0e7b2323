import './prompt-editor.css'
import type { Text } from '@codemirror/state'
import { type ReactNode, useEffectEvent, useLayoutEffect, useRef, useState } from 'react'
import { messageOf } from '../../../lib/errors'
import { Problem } from '../controls/problem'
import { useUnsavedEdit } from '../stores/unsaved'
import { FindReplace } from './find-replace'
import { Footer } from './footer'
import { PromptView, type ViewProps } from './prompt-view'
import type { PromptEditorProps } from './props'
import { Toolbar } from './toolbar'

export function PromptEditor(props: PromptEditorProps): ReactNode {
  return <OneText key={props.id} {...props} />
}

/** What came of handing a text to `onChange`. */
interface Handed {
  readonly problem?: string
}

function OneText(props: PromptEditorProps): ReactNode {
  const { label, value, since, tools, look = 'full', hasValue, onChange, onFocus, onBlur } = props
  const parent = useRef<HTMLDivElement>(null)
  const [editor, setEditor] = useState<PromptView>()
  const [typed, setTyped] = useState<Text>()
  const [handed, setHanded] = useState<Handed>({})
  const [findsAsked, setFindsAsked] = useState(0)
  useUnsavedEdit(Boolean(handed.problem), { name: label, onDiscard: () => setHanded({}) })

  const find = (): boolean => {
    if (look !== 'bare') setFindsAsked((asked) => asked + 1)
    return look !== 'bare'
  }

  const hand = (text: string): void => {
    try {
      if (text !== value || props.isImmediate) onChange(text)
      setHanded({})
    } catch (error) {
      setHanded({ problem: messageOf(error) })
    }
  }

  const forView = useEffectEvent(
    (given: PromptEditorProps = props): ViewProps => ({
      ...given,
      onChange: hand,
      onType: setTyped,
      onFind: find,
    }),
  )

  useLayoutEffect(() => {
    if (!parent.current) return

    const opened = new PromptView(parent.current, forView())
    setEditor(opened)
    return () => opened.close()
  }, [])

  useLayoutEffect(
    () => editor?.update(forView(props), Boolean(handed.problem)),
    [editor, props, handed],
  )

  const leave = (): void => {
    editor?.save()
    onBlur?.()
  }

  const doc = typed ?? editor?.view.state.doc

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: It only hears of the focus of the controls in it.
    <div className="prompt-editor" data-look={look} onFocus={onFocus} onBlur={leave}>
      {look !== 'bare' && <Toolbar {...{ editor, value, since, tools }} onFind={find} />}
      {editor && doc && findsAsked > 0 && (
        <FindReplace
          view={editor.view}
          doc={doc}
          asked={findsAsked}
          onClose={() => setFindsAsked(0)}
        />
      )}
      <div ref={parent} className="prompt-text" />
      {handed.problem && <Problem>{handed.problem}</Problem>}
      {look !== 'bare' && <Footer {...{ value, hasValue }} length={doc?.length ?? value.length} />}
    </div>
  )
}
