import { lazyPart } from '../controls/lazy-part'

export const ConnectionDialog = lazyPart(
  async () => (await import('./connection-dialog')).ConnectionDialog,
)

export const AllModelsDialog = lazyPart(
  async () => (await import('./all-models-dialog')).AllModelsDialog,
)

export const LocalModelsDialog = lazyPart(
  async () => (await import('./local-models-dialog')).LocalModelsDialog,
)
