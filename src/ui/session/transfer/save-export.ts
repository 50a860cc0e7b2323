import type { ExportOptions } from '../../../worker/api'
import { download } from '../../base/stores/download'
import { notify } from '../../base/stores/notices'
import { inOrder, useSession } from '../../base/stores/session'
import { worker } from '../../base/stores/worker'

/** Gives false if one of the strings to mask was not found. */
export async function saveExport(options: ExportOptions): Promise<boolean> {
  // The click that starts an export may be the one that saves a field.
  const shown = await inOrder(() => useSession.getState().id)
  const [id = shown] = typeof options.scope === 'string' ? [] : options.scope
  const { file, title, extension, report } = await worker.exportFile(id, options)

  download(file, title, extension)
  if (report.lines.length > 0)
    notify({
      text: ['Downloaded.', ...report.lines].join('\n'),
      tone: report.hasMiss ? 'error' : undefined,
    })
  return !report.hasMiss
}
