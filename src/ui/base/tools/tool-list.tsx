import { Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { freeName } from '../../../lib/named-list'
import { count } from '../../../lib/numbers'
import { builtInTools } from '../../../tools/built-in'
import { resolve, type ToolEntry } from '../../../tools/entries'
import { remoteName } from '../../../tools/mcp/entry'
import { EntryRow } from '../controls/entry-row'
import { MenuButton, type MenuItem, MoreMenu } from '../controls/menu'
import { attempt } from '../stores/notices'
import { showDialog } from '../stores/screen'
import { EDITED_KINDS, editorOf } from './kinds'
import { McpDialog } from './mcp-dialog'
import { PasteDialog } from './paste-dialog'
import { ToolDialog } from './tool-dialog'
import { withTools } from './tool-names'
import type { ToolOwner } from './tool-owner'

const SEARCH_FROM = 8

function additions(owner: ToolOwner): MenuItem[] {
  const { tools } = owner.agent
  const unused = builtInTools.filter(({ name }) => !tools.some((tool) => tool.name === name))

  return [
    {
      label: 'Paste definitions',
      hint: 'From your own agent',
      run: () => showDialog(<PasteDialog owner={owner} />),
    },
    ...EDITED_KINDS.flatMap((kind) => {
      const { label, hint } = editorOf(kind)
      const run = (): void => showDialog(<ToolDialog owner={owner} kind={kind} />)
      return hint ? { label, hint, run } : []
    }),
    {
      label: 'MCP server',
      hint: 'Choose from its tools',
      run: () => showDialog(<McpDialog owner={owner} />),
    },
    ...unused.map(({ name }) => ({
      label: name,
      hint: 'Built in',
      run: () => attempt(owner.change({ tools: [...tools, { kind: 'builtin', name }] })),
    })),
  ]
}

function noteOn(tool: ToolEntry): string {
  const notes = [
    editorOf(tool.kind).label,
    resolve(tool).ask && 'asks',
    tool.cases && `${tool.cases.length} mocked`,
  ]
  return notes.filter(Boolean).join(' · ')
}

function copyOf(tool: ToolEntry, tools: readonly ToolEntry[]): ToolEntry {
  const name = freeName(tool.name, tools)
  return tool.kind === 'mcp' ? { ...tool, name, tool: remoteName(tool) } : { ...tool, name }
}

function searchIn(
  tools: readonly ToolEntry[],
  query: string,
): { query: string; hidden: ReadonlySet<string> } {
  const wanted = query.trim().toLowerCase()
  const others = tools.filter(
    (tool) =>
      !`${tool.name} ${noteOn(tool)} ${resolve(tool).description}`.toLowerCase().includes(wanted),
  )
  return { query, hidden: new Set(others.map(({ name }) => name)) }
}

interface ToolListProps {
  readonly owner: ToolOwner
  /** What is shown under each tool's row. */
  readonly below?: (tool: ToolEntry) => ReactNode
}

export function ToolList({ owner, below }: ToolListProps): ReactNode {
  const { agent } = owner
  const { tools } = agent
  // What a search hides is settled as it is typed, so that a tool does not vanish while it is edited.
  const [{ query, hidden }, setSearch] = useState(() => searchIn(tools, ''))
  const shown = tools.filter(({ name }) => !hidden.has(name))

  const setTools = (changed: ToolEntry[]): void => attempt(owner.change({ tools: changed }))

  const turn = (some: readonly ToolEntry[], on: boolean): void =>
    setTools(
      tools.map((tool) =>
        some.includes(tool) ? { ...tool, enabled: on ? undefined : false } : tool,
      ),
    )

  const remove = (some: readonly ToolEntry[]): void => {
    const others = tools.filter((tool) => !some.includes(tool))
    const what = (some.length === 1 && some[0]?.name) || count(some.length, 'tool')

    attempt(owner.changeWithUndo(withTools(agent, others), `Removed ${what}.`))
  }

  const together = [
    { label: `Switch on ${count(shown.length, 'tool')}`, run: () => turn(shown, true) },
    { label: `Switch off ${count(shown.length, 'tool')}`, run: () => turn(shown, false) },
    { label: `Remove ${count(shown.length, 'tool')}`, run: () => remove(shown) },
  ]

  return (
    <>
      <div className="row">
        <MenuButton items={additions(owner)} icon={Plus}>
          Add tool
        </MenuButton>
        {(tools.length >= SEARCH_FROM || query) && (
          <input
            type="search"
            className="grow"
            aria-label="Search tools"
            placeholder="Search"
            value={query}
            onChange={(e) => setSearch(searchIn(tools, e.target.value))}
          />
        )}
        {shown.length > 1 && (
          <MoreMenu items={together} label="All listed tools" className="icon push" />
        )}
      </div>

      <ul className="entries" aria-label="Tools">
        {shown.map((tool) => (
          <EntryRow
            key={tool.name}
            name={tool.name}
            note={noteOn(tool)}
            isOn={tool.enabled !== false}
            onSwitch={(on) => turn([tool], on)}
            onOpen={() => showDialog(<ToolDialog owner={owner} kind={tool.kind} entry={tool} />)}
            actions={[
              {
                label: 'Duplicate',
                disabled: tool.kind === 'builtin',
                run: () => setTools([...tools, copyOf(tool, tools)]),
              },
              { label: 'Remove', run: () => remove([tool]) },
            ]}
          >
            {below?.(tool)}
          </EntryRow>
        ))}
      </ul>
    </>
  )
}
