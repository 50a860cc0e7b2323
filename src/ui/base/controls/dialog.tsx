import { X } from 'lucide-react'
import { Dialog as Radix } from 'radix-ui'
import type { ReactNode } from 'react'
import { closeDialog } from '../stores/screen'
import { mayDiscard, useUnsavedEdit } from '../stores/unsaved'
import { Button, IconButton } from './button'
import { Notices } from './notices'
import { useProblem } from './problem'

interface DialogProps {
  readonly title: string
  readonly description: string
  readonly size?: 'medium' | 'wide'
  /** Holds typed text, so a stray click or Escape does not close it, and its × asks first. */
  readonly isDirty?: boolean
  readonly onClose?: () => void
  readonly children: ReactNode
}

export function Dialog({
  title,
  description,
  size,
  isDirty,
  onClose = closeDialog,
  children,
}: DialogProps): ReactNode {
  useUnsavedEdit(Boolean(isDirty), 'dialogs')

  const keepOpen = (event: Event): void => {
    if (isDirty) event.preventDefault()
  }

  return (
    <Radix.Root open onOpenChange={() => (!isDirty || mayDiscard()) && onClose()}>
      <Radix.Portal>
        <Radix.Overlay className="overlay" />
        <Radix.Content
          className="popup dialog stack"
          data-size={size}
          onEscapeKeyDown={keepOpen}
          onInteractOutside={keepOpen}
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
      <Button look="primary" once disabled={disabled} onClick={() => guard(onAction)}>
        {action}
      </Button>
    </div>
  )
}
