import { Tabs } from 'radix-ui'
import { createContext, type ReactNode, use, useState } from 'react'
import { leaveField, useUnsaved } from '../stores/unsaved'
import { Boundary } from './boundary'

interface PanelProps {
  readonly name: string
  /** Goes on the right of the header. */
  readonly tools?: ReactNode
  readonly children: ReactNode
}

/** The name of the tab that a panel is behind, which it need not repeat. */
const TabName = createContext('')

export function Panel({ name, tools, children }: PanelProps): ReactNode {
  const isNamed = use(TabName) === name

  return (
    <section className="panel" aria-label={name}>
      {(tools || !isNamed) && (
        <div className="panel-header">
          {!isNamed && <h2>{name}</h2>}
          {tools}
        </div>
      )}
      <div className="panel-body">{children}</div>
    </section>
  )
}

/** What follows the name is for the eye alone, so that the tab's name stays the same. */
export type Tab<Name = string> = readonly [name: Name, content: ReactNode, afterName?: ReactNode]

interface TabbedProps<Name extends string> {
  readonly label: string
  readonly tabs: readonly Tab<Name>[]
  readonly shown: Name
  /** A tab that keeps its state while another is shown. */
  readonly kept?: Name
  /** Goes on the right of the tabs. */
  readonly tools?: ReactNode
  readonly onShow: (name: Name) => void
}

export function Tabbed<Name extends string>({
  label,
  tabs,
  shown,
  kept,
  tools,
  onShow,
}: TabbedProps<Name>): ReactNode {
  /** The tabs that were left while an edit was open. They keep their state, since it may be in one of them. */
  const [left, setLeft] = useState<readonly Name[]>([])

  const show = (value: string): void => {
    setLeft(useUnsaved.getState().edits.length > 0 ? [...left, shown] : [])
    onShow(tabs.find(([name]) => name === value)?.[0] ?? shown)
  }

  const list = (
    <Tabs.List className="panel-header" aria-label={label} onPointerDown={leaveField}>
      {tabs.map(([name, , afterName]) => (
        <Tabs.Trigger key={name} value={name}>
          {name}
          {afterName}
        </Tabs.Trigger>
      ))}
    </Tabs.List>
  )

  return (
    <Tabs.Root className="panel" value={shown} onValueChange={show}>
      {tools ? (
        <div className="tab-bar">
          {list}
          <div className="panel-header">{tools}</div>
        </div>
      ) : (
        list
      )}
      {tabs.map(([name, content]) => (
        <Tabs.Content
          key={name}
          value={name}
          className="panel-body"
          forceMount={name === kept || left.includes(name) || undefined}
          hidden={name !== shown}
        >
          <TabName value={name}>
            <Boundary>{content}</Boundary>
          </TabName>
        </Tabs.Content>
      ))}
    </Tabs.Root>
  )
}

export function Empty({ children }: { readonly children: ReactNode }): ReactNode {
  return <p className="empty">{children}</p>
}
