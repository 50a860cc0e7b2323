import { memo, type ReactNode } from 'react'
import { writeAgentFile } from '../../../formats/agent-file'
import { EXPORT_FORMATS, EXPORT_NAMES } from '../../../formats/export/names'
import { lazyPart } from '../../base/controls/lazy-part'
import { MenuButton, type MenuItem } from '../../base/controls/menu'
import { downloadKeyless } from '../../base/stores/download'
import { attempt } from '../../base/stores/notices'
import { showDialog } from '../../base/stores/screen'
import { useSession } from '../../base/stores/session'
import { agentOf } from '../../base/stores/sessions'
import { saveExport } from './save-export'

export const ExportDialog = lazyPart(async () => (await import('./export-dialog')).ExportDialog)

/** Earlier prompts stay behind, since whoever gets the file may not be meant to see them. */
function saveAgent(): void {
  const agent = agentOf(useSession.getState().view.state)
  downloadKeyless(writeAgentFile({ ...agent, history: undefined }), agent.name ?? 'Agent', 'json')
}

export function backUp(): void {
  attempt(saveExport({ format: 'jsonl', scope: 'everything', masks: [] }))
}

export const EXPORTS: MenuItem[] = [
  ...EXPORT_NAMES.map((format) => ({
    ...EXPORT_FORMATS[format],
    run: () => attempt(saveExport({ format, scope: 'session', masks: [] })),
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
