import { lazyPart } from '../controls/lazy-part'

export const PromptEditor = lazyPart(async () => (await import('./prompt-editor')).PromptEditor)
