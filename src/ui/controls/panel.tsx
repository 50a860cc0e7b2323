import { Tabs } from 'radix-ui'
import type { ReactNode } from 'react'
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
  readonly onShow: (name: Name) => void
}

/** A field saves as it loses the focus, which must happen before its tab goes. */
function leaveField(): void {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur()
}

export function Tabbed<Name extends string>({
  label,
  tabs,
  shown,
  onShow,
}: TabbedProps<Name>): ReactNode {
  const show = (value: string): void => onShow(tabs.find(([name]) => name === value)?.[0] ?? shown)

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
        <Tabs.Content key={name} value={name} className="panel-body">
          <Boundary>{content}</Boundary>
        </Tabs.Content>
      ))}
    </Tabs.Root>
  )
}

export function Empty({ children }: { readonly children: ReactNode }): ReactNode {
  return <p className="empty">{children}</p>
}
