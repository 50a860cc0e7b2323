import {
  Background,
  Controls,
  type Edge,
  type NodeHandle,
  Position,
  ReactFlow,
  ReactFlowProvider,
  useReactFlow,
  type Viewport,
  type XYPosition,
} from '@xyflow/react'
import { type ReactNode, useDeferredValue, useEffect, useMemo, useRef } from 'react'
import { debugSlice } from '../../../debugger/state'
import { totalTokens } from '../../../log/request'
import { nodeState, type Plan } from '../../../plugins/plan/state'
import { useSize } from '../../base/controls/use-size'
import { attempt } from '../../base/stores/notices'
import { useSession, useView } from '../../base/stores/session'
import { type Layout, layoutOf, NODE_SIZE } from './layout'
import { type Card, NODE_TYPES } from './node-card'
import { link } from './plan-edits'

const MARGIN = 14
const READABLE_ZOOM = 0.7
const GLIDE_MS = 250
/** Longer than any wait between two updates of a running session. */
const STILL_MS = 1000
/** Past this many nodes, only the nodes in view are drawn. Edges shift as nodes come into view, so none is animated. */
const MAX_WHOLE = 30

/** Given in advance, so that edges are drawn without measuring any node. */
const HANDLES: NodeHandle[] = [
  { type: 'target', position: Position.Left, x: 0, y: NODE_SIZE.height / 2 },
  { type: 'source', position: Position.Right, x: NODE_SIZE.width, y: NODE_SIZE.height / 2 },
]

interface GraphProps {
  readonly plan: Plan
  readonly isEditable: boolean
}

export function PlanGraph(props: GraphProps): ReactNode {
  // The first drawing is slow, so it does not share a frame with the other panels.
  const isDue = useDeferredValue(true, false)
  if (!isDue) return null

  return (
    <ReactFlowProvider>
      <Graph {...props} />
    </ReactFlowProvider>
  )
}

function Graph({ plan, isEditable }: GraphProps): ReactNode {
  const { state, trace } = useView()
  const selected = useSession((store) => store.selection?.span?.node)
  const layout = layoutOf(plan.nodes)
  const { breakpoints } = debugSlice.of(trace.head)

  const nodes = plan.nodes.map((node, index): Card => {
    const run = plan.runs.get(node.id)
    const data = {
      node,
      state: nodeState(plan, node),
      summary: run?.summary,
      steps: run?.steps ?? 0,
      tokens: run ? totalTokens(run.usage) : 0,
      seq: run?.seq,
      revision: plan.revised.get(node.id),
      hasBreakpoint: breakpoints.some((b) => b.enabled && b.kind === 'node' && b.value === node.id),
      isSelected: run !== undefined && run.phase === selected,
      isEditable,
    }
    const position = layout.positions[index] ?? { x: 0, y: 0 }
    return {
      id: node.id,
      type: 'card',
      position,
      ...NODE_SIZE,
      measured: NODE_SIZE,
      handles: HANDLES,
      data,
    }
  })

  const edges = useMemo(
    () =>
      plan.nodes.flatMap(({ id: target, depends_on }) =>
        depends_on.map(
          (source): Edge => ({ id: JSON.stringify([source, target]), source, target }),
        ),
      ),
    [plan.nodes],
  )

  const upNext = nodes.find(({ data }) => data.state === 'ready')?.id
  const running = state.turn?.scope.id ?? upNext ?? [...plan.runs.keys()].at(-1)
  const frame = useFraming(
    layout,
    layout.positions[plan.nodes.findIndex(({ id }) => id === running)],
  )

  const isWhole = nodes.length <= MAX_WHOLE

  return (
    <div className="plan-graph" data-whole={isWhole} ref={frame}>
      <ReactFlow
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        onConnect={({ source, target }) => attempt(link(source, target))}
        onlyRenderVisibleElements={!isWhole}
        nodesDraggable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        minZoom={0.05}
        maxZoom={1.5}
      >
        <Background gap={18} />
        <Controls showInteractive={false} orientation="horizontal" />
      </ReactFlow>
    </div>
  )
}

/** Shows the whole plan if it stays readable, and otherwise follows the running node. */
function useFraming(layout: Layout, focus: XYPosition | undefined): ReturnType<typeof useSize>[1] {
  const [size, ref] = useSize()
  const { setViewport } = useReactFlow()
  const movedAt = useRef<number>(undefined)
  const { x, y, zoom } = frameOf(layout, size, focus)

  useEffect(() => {
    if (size.width === 0) return

    // Moves in quick succession jump, or the graph would never stand still.
    const now = performance.now()
    const glides = now - (movedAt.current ?? now) > STILL_MS
    void setViewport({ x, y, zoom }, { duration: glides ? GLIDE_MS : 0 })
    movedAt.current = now
  }, [x, y, zoom, size.width, setViewport])

  return ref
}

function frameOf(
  layout: Layout,
  size: typeof NODE_SIZE,
  focus: XYPosition = { x: 0, y: 0 },
): Viewport {
  const fit = Math.min(
    (size.width - 2 * MARGIN) / layout.width,
    (size.height - 2 * MARGIN) / layout.height,
  )
  const zoom = Math.min(1, Math.max(READABLE_ZOOM, fit))

  const place = (side: 'width' | 'height', start: number): number => {
    const spare = size[side] - layout[side] * zoom
    const centred = size[side] / 2 - (start + NODE_SIZE[side] / 2) * zoom
    return spare >= 0 ? spare / 2 : Math.min(MARGIN, Math.max(spare - MARGIN, centred))
  }
  return { x: place('width', focus.x), y: place('height', focus.y), zoom }
}
