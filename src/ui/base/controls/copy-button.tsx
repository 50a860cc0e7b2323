import { Check, Copy, type LucideIcon } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { attempt } from '../stores/notices'
import { Button, IconButton } from './button'

const COPIED_MS = 1500

interface CopyProps {
  readonly text: string
  readonly label: string
  readonly icon?: LucideIcon
  /** It shows its label beside its icon. */
  readonly isWorded?: boolean
}

export function CopyButton({ text, label, icon = Copy, isWorded }: CopyProps): ReactNode {
  const [copied, setCopied] = useState(false)

  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(text)
    setCopied(true)
    setTimeout(() => setCopied(false), COPIED_MS)
  }
  const shared = { icon: copied ? Check : icon, onClick: () => attempt(copy()) }

  return isWorded ? <Button {...shared}>{label}</Button> : <IconButton label={label} {...shared} />
}
