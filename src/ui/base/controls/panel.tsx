import { Tabs } from 'radix-ui'
import { type ReactNode, useState } from 'react'
import { leaveField, useUnsaved } from '../stores/unsaved'
import { Boundary } from './boundary'

interface PanelProps {
  readonly name: string
  /** Goes on the right of the header. */
  readonly tools?: ReactNode
  readonly children: ReactNode
}

export function Panel({ name, tools, children }: PanelProps): ReactNode {
  return (
    <section className="panel" aria-label={name}>
      <div className="panel-header">
        <h2>{name}</h2>
        {tools}
      </div>
      <div className="panel-body">{children}</div>
    </section>
  )
}

interface TabbedProps<Name extends string> {
  readonly label: string
  readonly tabs: readonly (readonly [Name, ReactNode])[]
  readonly shown: Name
  /** A tab that keeps its state while another is shown. */
  readonly kept?: Name
  readonly onShow: (name: Name) => void
}

export function Tabbed<Name extends string>({
  label,
  tabs,
  shown,
  kept,
  onShow,
}: TabbedProps<Name>): ReactNode {
  /** The tabs that were left while an edit was open. They keep their state, since it may be in one of them. */
  const [left, setLeft] = useState<readonly Name[]>([])

  const show = (value: string): void => {
    setLeft(useUnsaved.getState().edits.length > 0 ? [...left, shown] : [])
    onShow(tabs.find(([name]) => name === value)?.[0] ?? shown)
  }

  return (
    <Tabs.Root className="panel" value={shown} onValueChange={show}>
      <Tabs.List className="panel-header" aria-label={label} onPointerDown={leaveField}>
        {tabs.map(([name]) => (
          <Tabs.Trigger key={name} value={name}>
            {name}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      {tabs.map(([name, content]) => (
        <Tabs.Content
          key={name}
          value={name}
          className="panel-body"
          forceMount={name === kept || left.includes(name) || undefined}
          hidden={name !== shown}
        >
          <Boundary>{content}</Boundary>
        </Tabs.Content>
      ))}
    </Tabs.Root>
  )
}

export function Empty({ children }: { readonly children: ReactNode }): ReactNode {
  return <p className="empty">{children}</p>
}
