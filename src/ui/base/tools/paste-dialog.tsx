import { type ReactNode, useRef, useState } from 'react'
import type { PastedTools } from '../../../formats/tool-definitions'
import { count } from '../../../lib/numbers'
import { resolve, type ToolEntry } from '../../../tools/entries'
import { Dialog, DialogFoot } from '../controls/dialog'
import { Editor } from '../controls/editor'
import { Check } from '../controls/fields'
import { useProblem } from '../controls/problem'
import { closeDialog } from '../stores/screen'
import { withTools } from './tool-names'
import type { ToolOwner } from './tool-owner'

const EXAMPLE =
  '[{"type": "function", "function": {"name": "search", "description": "…", "parameters": {…}}}]'

/** A tool that is there already takes the pasted definition, and keeps the way that it runs. */
function withPasted(tools: readonly ToolEntry[], pasted: readonly ToolEntry[]): ToolEntry[] {
  const all = new Map(tools.map((tool) => [tool.name, tool]))

  for (const tool of pasted) {
    const old = all.get(tool.name)
    const { description, parameters, strict } = resolve(tool)
    all.set(
      tool.name,
      old && old.kind !== 'builtin' ? { ...old, description, parameters, strict } : tool,
    )
  }
  return [...all.values()]
}

export function PasteDialog({ owner }: { readonly owner: ToolOwner }): ReactNode {
  const { agent } = owner
  const [text, setText] = useState('')
  const [pasted, setPasted] = useState<PastedTools>()
  const [dropsBuiltIn, setDropsBuiltIn] = useState(false)
  const [problem, guard] = useProblem()

  const latest = useRef('')

  const read = async (typed: string): Promise<void> => {
    // The parsers are big, so they load with the first text.
    const { readToolDefinitions } = await import('../../../formats/tool-definitions')
    if (typed === latest.current && typed.trim()) setPasted(readToolDefinitions(typed))
  }

  const type = (typed: string): void => {
    latest.current = typed
    setText(typed)
    setPasted(undefined)
    void guard(() => read(typed))
  }

  const tools = withPasted(agent.tools, pasted?.tools ?? [])
  const builtIn = tools.filter(({ kind }) => kind === 'builtin')

  const add = async (): Promise<void> => {
    const kept = dropsBuiltIn ? tools.filter((tool) => !builtIn.includes(tool)) : tools

    await owner.change(withTools(agent, kept))
    closeDialog()
  }

  const names = pasted?.tools.map(({ name }) => name) ?? []
  const known = names.filter((name) => agent.tools.some((tool) => tool.name === name))

  return (
    <Dialog
      title="Paste definitions"
      description="One or a list, as OpenAI, Anthropic, Gemini or MCP write them, or a bare JSON Schema, in JSON, TypeScript or Python. Each becomes a manual tool, whose results you type."
      size="medium"
      isDirty={text !== ''}
    >
      <div className="field paste">
        <Editor label="Definitions" placeholder={EXAMPLE} value={text} onChange={type} />
      </div>
      {pasted && <p className="prose">Found: {names.join(', ')}.</p>}
      {known.length > 0 && <p className="muted">Updates the definition of {known.join(', ')}.</p>}
      {pasted && pasted.skipped.length > 0 && (
        <p className="muted">Left out, as the provider runs them: {pasted.skipped.join(', ')}.</p>
      )}
      {pasted && builtIn.length > 0 && (
        <Check
          label={`Remove the built-in tools: ${builtIn.map(({ name }) => name).join(', ')}`}
          value={dropsBuiltIn}
          onChange={setDropsBuiltIn}
        />
      )}
      <DialogFoot
        action={pasted ? `Add ${count(names.length, 'tool')}` : 'Add tools'}
        disabled={!pasted}
        onAction={() => guard(add)}
      >
        {problem}
      </DialogFoot>
    </Dialog>
  )
}
