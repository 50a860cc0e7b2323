import { Fragment, type ReactNode } from 'react'
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels'

export type Pane = readonly [id: string, size: string | undefined, content: ReactNode]

interface SplitProps {
  readonly id: string
  readonly vertical?: boolean
  readonly panes: readonly Pane[]
}

/** Panes that resize, collapse when dragged shut, and keep their sizes. */
export function Split({ id, vertical, panes }: SplitProps): ReactNode {
  const layout = useDefaultLayout({ id: `stepwell.${id}`, onlySaveAfterUserInteractions: true })

  return (
    <Group
      id={id}
      orientation={vertical ? 'vertical' : 'horizontal'}
      defaultLayout={layout.defaultLayout}
      onLayoutChanged={layout.onLayoutChanged}
    >
      {panes.map(([name, size, content], index) => (
        <Fragment key={name}>
          {index > 0 && <Separator className="separator" aria-label={`Resize ${name}`} />}
          <Panel
            id={`${id}-${name}`}
            defaultSize={size}
            minSize={vertical ? 70 : 150}
            collapsible={size !== undefined}
          >
            {content}
          </Panel>
        </Fragment>
      ))}
    </Group>
  )
}
