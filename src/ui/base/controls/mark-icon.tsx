import {
  Flag,
  GitCompare,
  type LucideIcon,
  OctagonAlert,
  Pencil,
  Repeat,
  RotateCw,
  Shrink,
  Target,
  Webhook,
  Workflow,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { LogEvent } from '../../../log/events'

/** The first whose pattern fits the event's type. */
const ICONS: readonly [RegExp, LucideIcon][] = [
  [/^hook/, Webhook],
  [/retry|reject/, RotateCw],
  [/stall/, Repeat],
  [/compress|compaction|surface/, Shrink],
  [/answer/, Flag],
  [/^plan/, Workflow],
  [/^round/, Target],
  [/^replay/, GitCompare],
]

export function MarkIcon({ event: { type, input } }: { readonly event: LogEvent }): ReactNode {
  const isEdit = input && !/^(round|replay|hook)/.test(type)
  const Icon = isEdit
    ? Pencil
    : (ICONS.find(([pattern]) => pattern.test(type))?.[1] ?? OctagonAlert)
  return <Icon aria-hidden />
}
