import { lazyPart } from '../../base/controls/lazy-part'

export const StorageDialog = lazyPart(async () => (await import('./storage-dialog')).StorageDialog)
