import { lazyPart } from '../../../base/controls/lazy-part'

export const LibraryDialog = lazyPart(async () => (await import('./library-dialog')).LibraryDialog)
