import { Graph, layout } from '@dagrejs/dagre'
import type { XYPosition } from '@xyflow/react'
import { memoize } from '../../../lib/memoize'
import type { PlanNode } from '../../../plugins/plan/dag'
import { gridOf } from '../../../plugins/plan/grid'

export const NODE_SIZE = { width: 140, height: 78 }

const GAPS = { nodesep: 16, ranksep: 28 }
/** Arranging more nodes than this takes longer than a few frames. */
const MAX_ARRANGED = 40

export interface Layout {
  readonly positions: readonly XYPosition[]
  readonly width: number
  readonly height: number
}

export const layoutOf = memoize((nodes: readonly PlanNode[]): Layout => {
  const positions = nodes.length > MAX_ARRANGED ? inGrid(nodes) : arranged(nodes)

  return {
    positions,
    width: Math.max(0, ...positions.map(({ x }) => x)) + NODE_SIZE.width,
    height: Math.max(0, ...positions.map(({ y }) => y)) + NODE_SIZE.height,
  }
})

function inGrid(nodes: readonly PlanNode[]): XYPosition[] {
  return gridOf(nodes).map(({ column, row }) => ({
    x: column * (NODE_SIZE.width + GAPS.ranksep),
    y: row * (NODE_SIZE.height + GAPS.nodesep),
  }))
}

/** Left to right, in plan order within a rank, so that a revision moves as little as it can. */
function arranged(nodes: readonly PlanNode[]): XYPosition[] {
  // Ids come from a model, and the library keeps them as object keys, so it gets numbers.
  const numbers = new Map(nodes.map(({ id }, index) => [id, String(index)]))
  const graph = new Graph().setGraph({ rankdir: 'LR', ...GAPS })

  for (const number of numbers.values()) graph.setNode(number, { ...NODE_SIZE })
  for (const [index, { depends_on }] of nodes.entries()) {
    for (const id of depends_on) graph.setEdge(numbers.get(id) ?? '', String(index), {})
  }
  layout(graph, { disableOptimalOrderHeuristic: true })

  return nodes.map((_, index) => {
    const { x, y } = graph.node(String(index))
    return { x: x - NODE_SIZE.width / 2, y: y - NODE_SIZE.height / 2 }
  })
}
