import { type ReactNode, useState } from 'react'
import { sameJson } from '../../../lib/json'
import { count } from '../../../lib/numbers'
import { permissionTextOf } from '../../../tools/entries'
import { type McpEntry, remoteName, serverSchema } from '../../../tools/mcp/entry'
import type { Offer } from '../../../tools/mcp/listing'
import { toolsFrom, withServerTools } from '../../../tools/mcp/refresh'
import { Button } from '../controls/button'
import { Dialog, DialogFoot } from '../controls/dialog'
import { EditorField, TextField } from '../controls/fields'
import { useProblem } from '../controls/problem'
import { useFields } from '../controls/use-fields'
import { readHeaderLines, writeHeaderLines } from '../header-lines'
import { useSecretFields } from '../review/secret-fields'
import { enable } from '../stores/grants'
import { closeDialog } from '../stores/screen'
import { worker } from '../stores/worker'
import { HEADERS_EXAMPLE } from './kind-fields'
import { secretsIn } from './tool-form'
import { withTools } from './tool-names'
import type { ToolOwner } from './tool-owner'

interface Listing extends Offer {
  /** The fields as they were when the server was asked. */
  readonly asked: object
  readonly url: string
}

export function McpDialog({ owner }: { readonly owner: ToolOwner }): ReactNode {
  const { agent } = owner
  const added = agent.tools.filter((tool) => tool.kind === 'mcp')
  const { values, bind } = useFields(() => ({
    url: added.at(-1)?.url ?? '',
    headers: writeHeaderLines(added.at(-1)?.headers),
  }))
  const secrets = useSecretFields(secretsIn({ kind: 'mcp', body: '', ...values }))
  const [listing, setListing] = useState<Listing>()
  const listed = sameJson(listing?.asked, values) ? listing : undefined
  const [chosen, setChosen] = useState<McpEntry[]>([])
  const [busy, setBusy] = useState(false)
  const [problem, guard] = useProblem()

  const connect = async (): Promise<void> => {
    const server = serverSchema.parse({ url: values.url, headers: readHeaderLines(values.headers) })

    setListing(undefined)
    setBusy(true)
    const { tools, skipped } = await worker.checks
      .listMcpTools(server, secrets.typed)
      .finally(() => setBusy(false))
    const own = toolsFrom(server.url, added).map(remoteName)

    setListing({ asked: values, url: server.url, tools, skipped })
    setChosen(tools.filter((tool) => own.length === 0 || own.includes(remoteName(tool))))
  }

  const save = async ({ url, tools: offered }: Listing): Promise<void> => {
    const tools = withServerTools(
      agent.tools,
      url,
      offered.filter((tool) => chosen.includes(tool)),
    )
    const changes = withTools(agent, tools)
    const gone = agent.tools.filter(({ name }) => !tools.some((tool) => tool.name === name))

    await secrets.save()
    await enable(...toolsFrom(url, tools).map(permissionTextOf))
    await (gone.length > 0
      ? owner.changeWithUndo(changes, `Removed ${count(gone.length, 'tool')}.`)
      : owner.change(changes))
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
      {listed?.skipped.map(({ name, reason }) => (
        <small key={name}>
          <code>{name}</code> is left out. {reason}.
        </small>
      ))}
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
