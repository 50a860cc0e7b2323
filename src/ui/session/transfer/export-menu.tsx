import { memo, type ReactNode, useState } from 'react'
import { writeAgentFile } from '../../../formats/agent-file'
import { EXPORT_FORMATS, EXPORT_NAMES, type ExportFormat } from '../../../formats/export/names'
import type { ExportOptions } from '../../../worker/api'
import { Dialog, DialogFoot } from '../../base/controls/dialog'
import { EditorField, SelectField } from '../../base/controls/fields'
import { MenuButton, type MenuItem } from '../../base/controls/menu'
import { download, downloadKeyless } from '../../base/stores/download'
import { attempt, notify } from '../../base/stores/notices'
import { closeDialog, showDialog } from '../../base/stores/screen'
import { inOrder, useSession } from '../../base/stores/session'
import { agentOf } from '../../base/stores/sessions'
import { worker } from '../../base/stores/worker'

const SCOPES: Record<ExportOptions['scope'], string> = {
  session: 'This session',
  family: 'This session and all its forks',
  everything: 'Everything',
}

/** Gives false if one of the strings to mask was not found. */
async function save(options: ExportOptions): Promise<boolean> {
  // The click that starts an export may be the one that saves a field.
  const id = await inOrder(() => useSession.getState().id)
  const { file, title, report } = await worker.exportFile(id, options)

  download(file, title, EXPORT_FORMATS[options.format].extension)
  if (report.lines.length > 0)
    notify({
      text: ['Downloaded.', ...report.lines].join('\n'),
      tone: report.hasMiss ? 'error' : undefined,
    })
  return !report.hasMiss
}

/** Earlier prompts stay behind, since whoever gets the file may not be meant to see them. */
function saveAgent(): void {
  const agent = agentOf(useSession.getState().view.state)
  downloadKeyless(writeAgentFile({ ...agent, history: undefined }), agent.name ?? 'Agent', 'json')
}

export function backUp(): void {
  attempt(save({ format: 'jsonl', scope: 'everything', masks: [] }))
}

export const EXPORTS: MenuItem[] = [
  ...EXPORT_NAMES.map((format) => ({
    ...EXPORT_FORMATS[format],
    run: () => attempt(save({ format, scope: 'session', masks: [] })),
  })),
  { label: 'Agent file', hint: 'Prompts, model, tools, hooks and limits', run: saveAgent },
  {
    label: 'Back up everything',
    hint: 'All logs, saved agents and experiments',
    run: backUp,
  },
  { label: 'With forks or masks…', run: () => showDialog(<ExportDialog />) },
]

export const ExportMenu = memo(function ExportMenu(): ReactNode {
  return <MenuButton items={EXPORTS}>Export</MenuButton>
})

function ExportDialog(): ReactNode {
  const [format, setFormat] = useState<ExportFormat>('jsonl')
  const [scope, setScope] = useState<ExportOptions['scope']>('family')
  const [masks, setMasks] = useState('')

  const start = async (): Promise<void> => {
    const areAllFound = await save({
      format,
      scope,
      masks: masks
        .split('\n')
        .map((line) => line.trim())
        .filter(Boolean),
    })
    // It stays open, so that a misspelt string can be corrected.
    if (areAllFound) closeDialog()
  }

  return (
    <Dialog title="Export" description="Your keys and secrets are always masked.">
      <SelectField<ExportOptions['scope']>
        label="Sessions"
        options={['session', 'family', 'everything']}
        nameOf={(which) => SCOPES[which]}
        value={scope}
        onChange={setScope}
      />
      <SelectField
        label="Format"
        options={EXPORT_NAMES}
        nameOf={(name) => EXPORT_FORMATS[name].label}
        hint={EXPORT_FORMATS[format].hint}
        value={format}
        onChange={setFormat}
      />
      <EditorField
        label="Strings to mask"
        hint="One to a line, in any letter case. A masked log cannot be replayed."
        value={masks}
        onChange={setMasks}
      />
      <DialogFoot action="Download" onAction={start} />
    </Dialog>
  )
}
