import { escapeXml } from '../../lib/xml'
import { gridOf } from '../../plugins/plan/grid'
import { nodeState, type Plan } from '../../plugins/plan/state'
import type { DialogueTurn } from './dialogue'

const CARD = { width: 170, height: 44, across: 210, down: 56 }
const CARD_CHARS = 21

/** The plan as a graph, each node a column to the right of those that it waits for. */
export function planFigure(plan: Plan): string {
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
          `<path d="M${from.x + CARD.width} ${from.y + CARD.height / 2}L${x} ${y + CARD.height / 2}"/>`,
      )
    const line = (text: string, down: number): string =>
      `<text x="${x + 8}" y="${y + down}">${escapeXml(text.length > CARD_CHARS ? `${text.slice(0, CARD_CHARS)}…` : text)}</text>`

    return `${edges.join('')}<g class="${state}"><title>${escapeXml(`${node.id}: ${node.description}`)}</title><rect x="${x}" y="${y}" width="${CARD.width}" height="${CARD.height}" rx="6"/>${line(node.id, 18)}${line(note, 35)}</g>`
  })

  const width = Math.max(0, ...points.map(({ x }) => x)) + CARD.across
  const height = Math.max(0, ...points.map(({ y }) => y)) + CARD.down
  return `<h3>Plan</h3><div class="plan"><svg role="img" aria-label="Plan" width="${width}" height="${height}">${shapes.join('')}</svg></div>`
}

/** A turn's requests and calls in order, as wide as they took. Each links to its place in the conversation. */
export function timelineFigure({ messages }: DialogueTurn, anchor: string): string {
  const bar = (lane: string, title: string, ms: number, place: number): string =>
    `<a class="${lane}" href="#${anchor}-${place}" title="${escapeXml(title)}, ${Math.round(ms)} ms" style="flex-grow:${Math.max(1, Math.round(ms))}"></a>`

  const bars = messages.flatMap((message, place) => {
    if (message.role === 'user') return []

    const calls = message.calls.map(({ name, result }) =>
      bar(
        result?.isError ? 'tool error' : 'tool',
        name,
        result ? result.time - result.began : 0,
        place,
      ),
    )
    return [bar('model', 'Model request', message.time - message.began, place), ...calls]
  })
  return `<h3>Timeline</h3><div class="timeline"><small>Model<br>Tools</small>${bars.join('')}</div>`
}
