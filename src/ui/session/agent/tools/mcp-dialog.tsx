import { type ReactNode, useState } from 'react'
import type { AgentFile } from '../../../../formats/agent-file'
import { freeName } from '../../../../lib/named-list'
import { count } from '../../../../lib/numbers'
import { permissionTextOf, type ToolEntry } from '../../../../tools/entries'
import { type McpEntry, remoteName, serverSchema } from '../../../../tools/mcp/entry'
import { Button } from '../../../base/controls/button'
import { Dialog, DialogFoot } from '../../../base/controls/dialog'
import { EditorField, TextField } from '../../../base/controls/fields'
import { useProblem } from '../../../base/controls/problem'
import { useFields } from '../../../base/controls/use-fields'
import { readHeaderLines, writeHeaderLines } from '../../../base/header-lines'
import { useSecretFields } from '../../../base/review/secret-fields'
import { changeAgent } from '../../../base/stores/debugging'
import { enable } from '../../../base/stores/grants'
import { closeDialog } from '../../../base/stores/screen'
import { worker } from '../../../base/stores/worker'
import { HEADERS_EXAMPLE } from './kind-fields'
import { secretsIn } from './tool-form'

/** The agent's tools with those of one server replaced. A tool that stays keeps its name and options. */
function withServerTools(
  tools: readonly ToolEntry[],
  url: string,
  chosen: McpEntry[],
): ToolEntry[] {
  const isOwn = (tool: ToolEntry): tool is McpEntry => tool.kind === 'mcp' && tool.url === url
  const all: ToolEntry[] = tools.filter((tool) => !isOwn(tool))

  for (const fresh of chosen) {
    const old = tools.filter(isOwn).find((tool) => remoteName(tool) === remoteName(fresh))
    const name = freeName(old?.name ?? fresh.name, all)

    all.push({
      ...old,
      ...fresh,
      name,
      tool: name === remoteName(fresh) ? undefined : remoteName(fresh),
    })
  }
  return all
}

export function McpDialog({ agent }: { readonly agent: AgentFile }): ReactNode {
  const added = agent.tools.filter((tool) => tool.kind === 'mcp')
  const { values, bind } = useFields(() => ({
    url: added.at(-1)?.url ?? '',
    headers: writeHeaderLines(added.at(-1)?.headers),
  }))
  const secrets = useSecretFields(secretsIn({ kind: 'mcp', body: '', ...values }))
  const [listed, setListed] = useState<{ url: string; tools: McpEntry[] }>()
  const [chosen, setChosen] = useState<McpEntry[]>([])
  const [busy, setBusy] = useState(false)
  const [problem, guard] = useProblem()

  const connect = async (): Promise<void> => {
    const server = serverSchema.parse({ url: values.url, headers: readHeaderLines(values.headers) })
    await secrets.save()

    setListed(undefined)
    setBusy(true)
    const tools = await worker.checks.listMcpTools(server).finally(() => setBusy(false))
    const own = added.filter(({ url }) => url === server.url).map(remoteName)

    setListed({ url: server.url, tools })
    setChosen(tools.filter((tool) => own.length === 0 || own.includes(remoteName(tool))))
  }

  const save = async ({ url, tools: offered }: NonNullable<typeof listed>): Promise<void> => {
    const tools = withServerTools(
      agent.tools,
      url,
      offered.filter((tool) => chosen.includes(tool)),
    )

    await enable(
      ...tools.filter((tool) => tool.kind === 'mcp' && tool.url === url).map(permissionTextOf),
    )
    await changeAgent({ tools })
    closeDialog()
  }

  return (
    <Dialog
      title="MCP server"
      description="A Streamable HTTP server that allows CORS. Connect again to refresh its tools."
      size="medium"
      isDirty={Boolean(listed)}
    >
      <TextField label="Server URL" placeholder="http://localhost:3001/mcp" {...bind('url')} />
      <EditorField label="Headers" placeholder={HEADERS_EXAMPLE} {...bind('headers')} />
      {secrets.fields}
      <Button disabled={busy} onClick={() => guard(connect)}>
        {busy ? 'Connecting…' : 'Connect'}
      </Button>

      {listed && <ToolChoice tools={listed.tools} chosen={chosen} onChoose={setChosen} />}
      <DialogFoot
        action={listed ? `Use ${count(chosen.length, 'tool')}` : 'Use tools'}
        disabled={!listed}
        onAction={() => listed && guard(() => save(listed))}
      >
        {problem}
      </DialogFoot>
    </Dialog>
  )
}

interface ChoiceProps {
  readonly tools: McpEntry[]
  readonly chosen: McpEntry[]
  readonly onChoose: (chosen: McpEntry[]) => void
}

function ToolChoice({ tools, chosen, onChoose }: ChoiceProps): ReactNode {
  return (
    <>
      <div className="heading">
        <span>It has {count(tools.length, 'tool')}</span>
        <Button look="quiet" onClick={() => onChoose(tools)}>
          All
        </Button>
        <Button look="quiet" onClick={() => onChoose([])}>
          None
        </Button>
      </div>
      <ul className="entries">
        {tools.map((tool) => (
          <li key={remoteName(tool)} className="row">
            <label className="check" title={tool.description}>
              <input
                type="checkbox"
                aria-label={tool.name}
                checked={chosen.includes(tool)}
                onChange={(e) =>
                  onChoose(
                    e.target.checked ? [...chosen, tool] : chosen.filter((other) => other !== tool),
                  )
                }
              />
              <span className="clip">
                <code>{tool.name}</code> <small className="muted">{tool.description}</small>
              </span>
            </label>
          </li>
        ))}
      </ul>
    </>
  )
}
