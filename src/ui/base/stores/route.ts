/** What the URL holds, in its fragment, so that any static host can serve the app. */
export interface Route {
  readonly session?: string
  readonly at?: number
  /** The seq of the selected event. */
  readonly event?: number
  readonly example?: string
  /** The name of the file that the command line was given. */
  readonly open?: string
  readonly experiment?: string
  /** Empty for the Attach screen. In the URL that `stepwell attach` prints, it is its address. */
  readonly attach?: string
  /** What the Sessions screen searches for, which may be nothing. */
  readonly sessions?: string
  /** The column that its table is sorted by, after a minus sign if the largest come first. */
  readonly sort?: string
}

export function readRoute(): Route {
  const params = new URLSearchParams(location.hash.slice(1))
  const seq = (name: string): number | undefined =>
    /^\d+$/.test(params.get(name) ?? '') ? Number(params.get(name)) : undefined

  return {
    session: params.get('session') ?? undefined,
    at: seq('at'),
    event: seq('event'),
    experiment: params.get('experiment') ?? undefined,
    attach: params.get('attach') ?? undefined,
    sessions: params.get('sessions') ?? undefined,
    sort: params.get('sort') ?? undefined,
    open: params.get('open') ?? undefined,
    example: params.get('example') ?? undefined,
  }
}

export function hrefOf(route: Route): string {
  const given = Object.entries(route).filter(([, value]) => value !== undefined)
  return `#${new URLSearchParams(given)}`
}

export function writeRoute(route: Route, how: 'push' | 'replace'): void {
  const href = hrefOf(route)
  if (href === location.hash) return

  if (how === 'push') history.pushState(null, '', href)
  else history.replaceState(null, '', href)
}
