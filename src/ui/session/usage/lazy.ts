import { lazyPart } from '../../base/controls/lazy-part'

export const UsageDialog = lazyPart(async () => (await import('./usage-dialog')).UsageDialog)
