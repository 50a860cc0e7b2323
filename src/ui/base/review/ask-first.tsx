import type { Needs } from '../../../experiments/running/needs'
import { hasSecret, isEnabled } from '../stores/grants'
import { showDialog } from '../stores/screen'
import { ReviewDialog } from './review-dialog'
import { SecretsDialog } from './secret-fields'

type Access = Pick<Needs, 'permissions' | 'secrets'>

function lackingOf({ permissions, secrets }: Access): Access {
  return {
    permissions: permissions.filter(({ text }) => !isEnabled(text)),
    secrets: secrets.filter(({ origin, name }) => !hasSecret(origin, name)),
  }
}

/** Whether the user has enabled all the code and addresses that some runs need, and given all their keys. */
export function hasAccess(needs: Access): boolean {
  const { permissions, secrets } = lackingOf(needs)
  return permissions.length + secrets.length === 0
}

/** Shows a dialog for the first thing that `hasAccess` lacks, and then gives true. `goOn` must check again. */
export function asksForAccess(needs: Access, goOn: () => void): boolean {
  const { permissions, secrets } = lackingOf(needs)

  if (permissions.length > 0)
    showDialog(<ReviewDialog permissions={permissions} onEnabled={goOn} />)
  else if (secrets.length > 0) showDialog(<SecretsDialog uses={secrets} onSaved={goOn} />)
  else return false

  return true
}
