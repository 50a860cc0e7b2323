import { head } from '../../../lib/shorten'
import { gridOf } from '../../../plugins/plan/grid'
import { nodeState, type Plan } from '../../../plugins/plan/state'
import { type Markup, markup } from './markup'

const CARD = { width: 170, height: 44, across: 210, down: 56 }
const CARD_CHARS = 21

/** The plan as a graph, each node a column to the right of those that it waits for. */
export function planFigure(plan: Plan): Markup {
  const points = gridOf(plan.nodes).map(({ column, row }) => ({
    x: 1 + column * CARD.across,
    y: 1 + row * CARD.down,
  }))
  const places = new Map(plan.nodes.map(({ id }, index) => [id, points[index]]))

  const shapes = plan.nodes.map((node) => {
    const { x = 0, y = 0 } = places.get(node.id) ?? {}
    const state = nodeState(plan, node)
    const note = `${state}: ${plan.runs.get(node.id)?.summary ?? node.description}`
    const edges = node.depends_on
      .flatMap((id) => places.get(id) ?? [])
      .map(
        (from) =>
          markup`<path d="M${from.x + CARD.width} ${from.y + CARD.height / 2}L${x} ${y + CARD.height / 2}"/>`,
      )
    const line = (text: string, down: number): Markup =>
      markup`<text x="${x + 8}" y="${y + down}">${head(text, CARD_CHARS)}</text>`

    return markup`${edges}<g class="${state}"><title>${node.id}: ${node.description}</title><rect x="${x}" y="${y}" width="${CARD.width}" height="${CARD.height}" rx="6"/>${line(node.id, 18)}${line(note, 35)}</g>`
  })

  const width = Math.max(0, ...points.map(({ x }) => x)) + CARD.across
  const height = Math.max(0, ...points.map(({ y }) => y)) + CARD.down
  return markup`<svg class="plan" viewBox="0 0 ${width} ${height}" role="img" aria-label="Plan" width="${width}" height="${height}">${shapes}</svg>`
}
