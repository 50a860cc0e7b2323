import { type ReactNode, useState } from 'react'
import { EXPORT_FORMATS, EXPORT_NAMES, type ExportFormat } from '../../../formats/export/names'
import { count } from '../../../lib/numbers'
import type { ExportOptions } from '../../../worker/api'
import { Dialog, DialogFoot } from '../../base/controls/dialog'
import { EditorField, SelectField } from '../../base/controls/fields'
import { closeDialog } from '../../base/stores/screen'
import { saveExport } from './save-export'

type Scope = Extract<ExportOptions['scope'], string>

const SCOPES: Record<Scope, string> = {
  session: 'This session',
  family: 'This session and all its forks',
  everything: 'Everything',
}

/** With `ids`, it exports those sessions, and offers no other choice of them. */
export function ExportDialog({ ids }: { readonly ids?: readonly string[] }): ReactNode {
  const [format, setFormat] = useState<ExportFormat>('jsonl')
  const [scope, setScope] = useState<Scope>('family')
  const [masks, setMasks] = useState('')

  const start = async (): Promise<void> => {
    const areAllFound = await saveExport({
      format,
      scope: ids ?? scope,
      masks: masks
        .split('\n')
        .map((line) => line.trim())
        .filter(Boolean),
    })
    // It stays open, so that a misspelt string can be corrected.
    if (areAllFound) closeDialog()
  }

  return (
    <Dialog
      title={ids ? `Export ${count(ids.length, 'session')}` : 'Export'}
      description="Your keys and secrets are always masked."
    >
      {!ids && (
        <SelectField<Scope>
          label="Sessions"
          options={['session', 'family', 'everything']}
          nameOf={(which) => SCOPES[which]}
          value={scope}
          onChange={setScope}
        />
      )}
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
