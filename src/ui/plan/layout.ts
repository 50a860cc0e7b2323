import { Graph, layout } from '@dagrejs/dagre'
import type { XYPosition } from '@xyflow/react'
import { memoize } from '../../agent/slice'
import type { PlanNode } from '../../plugins/plan/dag'

export const NODE_SIZE = { width: 140, height: 78 }

export interface Layout {
  readonly positions: readonly XYPosition[]
  readonly width: number
  readonly height: number
}

/** Left to right, in plan order within a rank, so that a revision moves as little as it can. */
export const layoutOf = memoize((nodes: readonly PlanNode[]): Layout => {
  // Ids come from a model, and the library keeps them as object keys, so it gets numbers.
  const numbers = new Map(nodes.map(({ id }, index) => [id, String(index)]))
  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: 16, ranksep: 28 })

  for (const number of numbers.values()) graph.setNode(number, { ...NODE_SIZE })
  for (const [index, { depends_on }] of nodes.entries()) {
    for (const id of depends_on) graph.setEdge(numbers.get(id) ?? '', String(index), {})
  }
  layout(graph, { disableOptimalOrderHeuristic: true })

  const positions = nodes.map((_, index) => {
    const { x, y } = graph.node(String(index))
    return { x: x - NODE_SIZE.width / 2, y: y - NODE_SIZE.height / 2 }
  })
  const { width = 0, height = 0 } = graph.graph()
  return { positions, width, height }
})
