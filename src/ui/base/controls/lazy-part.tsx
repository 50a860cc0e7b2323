import { type ComponentType, type ReactNode, useEffect, useState } from 'react'

interface LazyOptions<Props> {
  /** Any run will need the component, so it loads once the first screen is up. */
  readonly isSoonNeeded?: boolean
  readonly fallback?: (props: Props) => ReactNode
}

const soonNeeded: (() => Promise<unknown>)[] = []

/** A component whose code is left out of the first load. Suspense would hold it back for 300 ms. */
export function lazyPart<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  { isSoonNeeded, fallback }: LazyOptions<Props> = {},
): (props: Props) => ReactNode {
  let loaded: ComponentType<Props> | undefined

  async function start(): Promise<void> {
    loaded ??= await load()
  }

  if (isSoonNeeded) soonNeeded.push(start)

  return function Part(props) {
    const [{ error }, settle] = useState<{ error?: unknown }>({})
    const Loaded = loaded

    useEffect(() => {
      if (!Loaded)
        start().then(
          () => settle({}),
          (error) => settle({ error }),
        )
    }, [Loaded])

    if (error) throw error
    return Loaded ? <Loaded {...props} /> : fallback?.(props)
  }
}

/** Errors are ignored here: a component that fails to load reports that where it is shown. */
export async function loadSoonNeeded(): Promise<void> {
  await Promise.allSettled(soonNeeded.map((start) => start()))
}
