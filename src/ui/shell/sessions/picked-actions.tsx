import { Columns2, Download, Trash2, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button, IconButton } from '../../base/controls/button'
import { lazyPart } from '../../base/controls/lazy-part'
import { deleteSessions } from '../../base/stores/deleting'
import { attempt } from '../../base/stores/notices'
import { showDialog } from '../../base/stores/screen'
import { useSessionList } from '../../base/stores/sessions'
import { ExportDialog } from '../../session/transfer/export-menu'
import { clearPicked, usePicked } from './picked'
import type { Row } from './rows'

const ComparePairDialog = lazyPart(
  async () => (await import('../../session/compare/compare-dialog')).ComparePairDialog,
)

export function PickedActions({ rows }: { readonly rows: readonly Row[] }): ReactNode {
  const ids = usePicked((store) => store.ids)
  const picked = useSessionList((store) => store.records).filter(({ id }) => ids.has(id))
  const hidden = picked.length - rows.filter(({ record }) => ids.has(record.id)).length
  const [newer, older] = picked

  const remove = (): void => {
    clearPicked()
    attempt(deleteSessions(picked))
  }

  return (
    <div className="row picked-actions">
      {newer && (
        <>
          <span className="clip">
            {picked.length.toLocaleString('en')} picked
            {hidden > 0 && `, ${hidden.toLocaleString('en')} not shown`}
          </span>
          <IconButton icon={X} label="Pick none" onClick={clearPicked} />
        </>
      )}
      <Button
        icon={Columns2}
        title="Pick two sessions to see them side by side"
        disabled={picked.length !== 2}
        onClick={() =>
          newer && older && showDialog(<ComparePairDialog left={older} right={newer} />)
        }
      >
        Compare
      </Button>
      <Button
        icon={Download}
        disabled={!newer}
        onClick={() => showDialog(<ExportDialog ids={picked.map(({ id }) => id)} />)}
      >
        Export
      </Button>
      <Button icon={Trash2} disabled={!newer} onClick={remove}>
        Delete
      </Button>
    </div>
  )
}
