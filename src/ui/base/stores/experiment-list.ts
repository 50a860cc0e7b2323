import { proxy } from 'comlink'
import { create } from 'zustand'
import type { ListedExperiment } from '../../../worker/api'
import { experimentService } from './experiments'
import { attempt } from './notices'

export const UNNAMED = 'Untitled experiment'

const useList = create<{ experiments?: readonly ListedExperiment[] }>(() => ({}))

attempt(
  experimentService().then((remote) =>
    remote.watchList(proxy((experiments) => useList.setState({ experiments }))),
  ),
)

/** The user's experiments, the newest first. Absent until they are read, which importing this file begins. */
export function useExperimentList(): readonly ListedExperiment[] | undefined {
  return useList((store) => store.experiments)
}
