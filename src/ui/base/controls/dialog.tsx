import { X } from 'lucide-react'
import { Dialog as Radix } from 'radix-ui'
import { type ReactNode, type SyntheticEvent, useState } from 'react'
import { closeDialog } from '../stores/screen'
import { mayDiscard, useUnsavedEdit } from '../stores/unsaved'
import { Button, IconButton } from './button'
import { Notices } from './notices'
import { useProblem } from './problem'

/** Inputs whose text is work. A search or a choice is quickly made again. */
const TYPED_INTO =
  'textarea, [contenteditable], input:not([type=search], [type=checkbox], [type=radio], [type=file], [role=combobox])'

interface DialogProps {
  readonly title: string
  readonly description: string
  readonly size?: 'medium' | 'wide'
  /** Holds work that was not typed, such as a choice of tools. Typed text is noticed without this. */
  readonly isDirty?: boolean
  /** What is typed in it outlives it, so it closes with no question. */
  readonly keepsWork?: boolean
  readonly onClose?: () => void
  readonly children: ReactNode
}

/** While it holds work, a stray click does not close it, and Escape or its × asks first. */
export function Dialog({
  title,
  description,
  size,
  isDirty,
  keepsWork,
  onClose = closeDialog,
  children,
}: DialogProps): ReactNode {
  const [typedInto, setTypedInto] = useState<readonly Element[]>([])
  const holdsWork = (): boolean => isDirty || typedInto.some((input) => input.isConnected)
  useUnsavedEdit(holdsWork(), { place: 'dialog', name: title })

  const noteTyping = ({ target }: SyntheticEvent): void => {
    const input = target instanceof Element && target.closest(TYPED_INTO)
    if (input && !keepsWork && !typedInto.includes(input)) setTypedInto([...typedInto, input])
  }

  // The overlay closes it on a click, not on a press, which could be the second of the double click that opened it.
  return (
    <Radix.Root open onOpenChange={() => (!holdsWork() || mayDiscard('dialog')) && onClose()}>
      <Radix.Portal>
        <Radix.Overlay className="overlay" onClick={() => holdsWork() || onClose()} />
        <Radix.Content
          className="popup dialog stack"
          data-size={size}
          onInput={noteTyping}
          onPaste={noteTyping}
          onEscapeKeyDown={leaveEscapeToControl}
          onInteractOutside={(event) => event.preventDefault()}
        >
          <Radix.Title>{title}</Radix.Title>
          <Radix.Description className="muted">{description}</Radix.Description>
          {children}
          <Radix.Close asChild>
            <IconButton icon={X} label="Close" className="icon close" />
          </Radix.Close>
          <Notices inDialog />
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  )
}

function leaveEscapeToControl(event: KeyboardEvent): void {
  if (event.target instanceof Element && event.target.closest('[data-takes-escape]'))
    event.preventDefault()
}

interface FootProps {
  /** A problem that the dialog has found itself. It is shown in place of the action's. */
  readonly children?: ReactNode
  readonly action: string
  readonly disabled?: boolean
  /** What it throws is shown before the buttons. */
  readonly onAction: () => unknown
}

export function DialogFoot({ children, action, disabled, onAction }: FootProps): ReactNode {
  const [problem, guard] = useProblem()

  return (
    <div className="row dialog-foot">
      <div className="grow">{children || problem}</div>
      <Button onClick={closeDialog}>Cancel</Button>
      <Button look="primary" disabled={disabled} onClick={() => guard(onAction)}>
        {action}
      </Button>
    </div>
  )
}
