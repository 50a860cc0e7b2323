import { sameJson } from '../../../lib/json'
import type { Header } from '../../../log/request'
import { promptSize } from '../context'

const CLOCK = /\d:\d\d|\d{4}-\d\d-\d\d|\d\/\d\d?\/\d\d|\b1\d{9}/

export interface HeaderChange {
  readonly kind: 'model' | 'tools' | 'system'
  readonly cause: string
  /** How much of the tools and the prompt comes before the change, from 0 to 1. */
  readonly keptShare: number
}

/** Why a request does not begin as the one before did, if its model, tools or prompt are the reason. */
export function headerChange(before: Header, after: Header): HeaderChange | undefined {
  if (before === after) return undefined

  if (before.config.id !== after.config.id)
    return { kind: 'model', cause: `The model changed to ${after.config.id}`, keptShare: 0 }
  if (!sameJson(before.tools, after.tools))
    return { kind: 'tools', cause: toolChange(before.tools, after.tools), keptShare: 0 }
  return before.system === after.system ? undefined : promptChange(before, after)
}

function toolChange(before: Header['tools'], after: Header['tools']): string {
  const earlier = new Map(before.map((tool) => [tool.name, tool]))
  const names = new Set(after.map(({ name }) => name))

  const added = after.find(({ name }) => !earlier.has(name))
  const removed = before.find(({ name }) => !names.has(name))
  const changed = after.find((tool) => !sameJson(tool, earlier.get(tool.name)))

  if (added) return `The tool ${added.name} was added`
  if (removed) return `The tool ${removed.name} was removed`
  return changed ? `The tool ${changed.name} was redefined` : 'The tools came in another order'
}

function promptChange(before: Header, after: Header): HeaderChange {
  const [earlier, lines] = [before.system.split('\n'), after.system.split('\n')]
  const differing = lines.findIndex((line, place) => line !== earlier[place])
  const place = differing < 0 ? lines.length : differing
  const isClock = onlyClockDiffers(earlier[place] ?? '', lines[place] ?? '')
  const rest = lines.slice(place).join('\n')

  return {
    kind: 'system',
    cause: `The system prompt changed${isClock ? ': a date or time' : ''} in line ${place + 1}`,
    keptShare: 1 - rest.length / Math.max(1, promptSize(after)),
  }
}

function onlyClockDiffers(was: string, is: string): boolean {
  const [earlier, words] = [was.split(' '), is.split(' ')]
  return (
    earlier.length === words.length &&
    words.every((word, place) => word === earlier[place] || CLOCK.test(word))
  )
}
