import { freeName } from '../../lib/named-list'
import type { ToolEntry } from '../entries'
import { listingOf, type McpEntry, remoteName } from './entry'

/** The tools that come from the server at `url`, with or without a slash at its end. */
export function toolsFrom(url: string, tools: readonly ToolEntry[]): McpEntry[] {
  const addressOf = (text: string): string => new URL(text).href.replace(/\/$/, '')
  return tools
    .filter((tool) => tool.kind === 'mcp')
    .filter((tool) => addressOf(tool.url) === addressOf(url))
}

/** An agent's tools, with those of one server as they were chosen now. Each that stays keeps its place. */
export function withServerTools(
  tools: readonly ToolEntry[],
  url: string,
  chosen: readonly McpEntry[],
): ToolEntry[] {
  const own = toolsFrom(url, tools)

  const all = tools.flatMap((tool): ToolEntry[] => {
    const old = own.find((other) => other === tool)
    if (!old) return [tool]

    const fresh = chosen.find((other) => remoteName(other) === remoteName(old))
    return fresh ? [refreshed(old, fresh)] : []
  })

  for (const fresh of chosen) {
    if (own.some((old) => remoteName(old) === remoteName(fresh))) continue

    const name = freeName(fresh.name, all)
    all.push(name === fresh.name ? fresh : { ...fresh, name, tool: remoteName(fresh) })
  }
  return all
}

/** What the user edited stays, except for parameters that the server has changed, since calls would fail. */
function refreshed(old: McpEntry, fresh: McpEntry): McpEntry {
  const isOwnDescription = old.listed
    ? listingOf(old).description !== old.listed.description
    : old.description !== ''
  const keepsParameters = old.parameters && old.listed?.parameters === listingOf(fresh).parameters

  return {
    ...old,
    url: fresh.url,
    headers: fresh.headers,
    description: isOwnDescription ? old.description : fresh.description,
    parameters: keepsParameters ? old.parameters : fresh.parameters,
    listed: listingOf(fresh),
  }
}
