import { Maximize2 } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import { promptHistory } from '../../../formats/prompt-history'
import { oneLine } from '../../../lib/shorten'
import { IconButton } from '../../base/controls/button'
import { Dialog } from '../../base/controls/dialog'
import { MenuButton } from '../../base/controls/menu'
import { PromptEditor } from '../../base/prompt-editor/lazy'
import type { PromptEditorProps } from '../../base/prompt-editor/props'
import { useSession } from '../../base/stores/session'
import { leaveField } from '../../base/stores/unsaved'

interface SystemProps
  extends Pick<PromptEditorProps, 'label' | 'value' | 'onChange' | 'onFocus' | 'onBlur'> {
  /** The prompt as the log has it. */
  readonly saved: string
  /** Absent for an attached agent, whose braces are plain text. */
  readonly variables: Readonly<Record<string, string>> | undefined
  /** What goes under the editor, wherever that is. */
  readonly children: ReactNode
}

interface Earlier {
  readonly name: string
  readonly text: string
  readonly changedAt: number
}

/** The prompts that the session had before the cursor, the latest first. */
function earlierPrompts(isLiteral: boolean): Earlier[] {
  const { trace, at } = useSession.getState().view

  return promptHistory(trace.log.eventsIn(0, at))
    .filter(({ setting }) => setting === 'system')
    .map(({ text, changedAt }, place) => ({
      name: `prompt ${place + 1}`,
      text: isLiteral ? text.replaceAll('\\{{', '{{') : text,
      changedAt,
    }))
    .reverse()
}

/** The field of the system prompt, which can be enlarged. */
export function SystemEditor({ saved, variables, children, ...field }: SystemProps): ReactNode {
  const session = useSession((store) => store.id)
  const [isLarge, setIsLarge] = useState(false)
  const [since, setSince] = useState<Earlier>()
  const isLiteral = variables === undefined
  // The history grows only when the saved prompt changes.
  const earlier = useMemo(() => earlierPrompts(isLiteral), [saved, isLiteral])

  const choices = [
    { label: 'No changes marked', run: () => setSince(undefined) },
    ...earlier.map((prompt) => ({
      label: `Changes since ${prompt.name}`,
      hint: `Until ${new Date(prompt.changedAt).toLocaleString()}: ${oneLine(prompt.text, 60)}`,
      run: () => setSince(prompt),
    })),
  ]

  const editor = (
    <>
      <PromptEditor
        {...field}
        id={`${session} system`}
        isImmediate
        takesFocus={isLarge}
        look={isLarge ? 'full' : 'field'}
        since={since?.text}
        hasValue={variables && ((name) => Object.hasOwn(variables, name))}
        tools={
          (earlier.length > 0 || since) && (
            <MenuButton look="quiet" items={choices}>
              {since ? `Since ${since.name}` : 'Changes'}
            </MenuButton>
          )
        }
      />
      {children}
    </>
  )

  const shrink = (): void => {
    leaveField()
    setIsLarge(false)
  }

  return (
    <div className="field">
      <div className="heading">
        <span>{field.label}</span>
        <IconButton icon={Maximize2} label="Enlarge the prompt" onClick={() => setIsLarge(true)} />
      </div>
      {isLarge ? (
        <Dialog
          title="Edit the prompt"
          description="What you type stays when you close this."
          size="wide"
          keepsWork
          onClose={shrink}
        >
          {editor}
        </Dialog>
      ) : (
        editor
      )}
    </div>
  )
}
