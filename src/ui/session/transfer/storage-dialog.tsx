import { type ReactNode, useEffect, useState } from 'react'
import { Button } from '../../base/controls/button'
import { Dialog } from '../../base/controls/dialog'
import { Facts } from '../../base/controls/facts'
import { attempt } from '../../base/stores/notices'
import { useSessionList } from '../../base/stores/sessions'
import { backUp } from './export-menu'
import { KEPT_HERE_ONLY } from './storage-warning'

interface Stored extends StorageEstimate {
  readonly isKept: boolean
}

async function measure(): Promise<Stored> {
  return { ...(await navigator.storage.estimate()), isKept: await navigator.storage.persisted() }
}

function megabytes(bytes = 0): string {
  return `${(bytes / 1e6).toLocaleString('en', { maximumSignificantDigits: 3 })} MB`
}

export function StorageDialog(): ReactNode {
  const sessions = useSessionList((store) => store.records.length)
  const [stored, setStored] = useState<Stored>()
  useEffect(() => attempt(measure().then(setStored)), [])

  return (
    <Dialog title="Storage" description={KEPT_HERE_ONLY}>
      <Facts
        facts={{
          Sessions: sessions.toLocaleString('en'),
          Used: stored && `${megabytes(stored.usage)} of ${megabytes(stored.quota)}`,
          Kept:
            stored &&
            (stored.isKept
              ? 'Until you clear it'
              : 'The browser has not agreed to keep it, and may clear it when the disk is full'),
        }}
      />
      <Button onClick={backUp}>Back up everything</Button>
    </Dialog>
  )
}
