import { lazyPart } from '../controls/lazy-part'

export const CompareDialog = lazyPart(
  async () => (await import('../compare/compare-dialog')).CompareDialog,
)
export const ConnectionDialog = lazyPart(
  async () => (await import('../connections/connection-dialog')).ConnectionDialog,
)
export const LibraryDialog = lazyPart(
  async () => (await import('../library/library-dialog')).LibraryDialog,
)
export const StorageDialog = lazyPart(
  async () => (await import('../sessions/storage-dialog')).StorageDialog,
)
export const UsageDialog = lazyPart(async () => (await import('../usage/usage-dialog')).UsageDialog)
export const ReplayDialog = lazyPart(
  async () => (await import('../replay/replay-dialog')).ReplayDialog,
)
