/** The service worker. It keeps one build's files, so that the app opens with no network. */

interface LifeEvent extends Event {
  waitUntil(work: Promise<unknown>): void
  addRoutes?(rules: object): Promise<void>
}

interface Scope {
  readonly location: Location
  readonly clients: { claim(): Promise<void> }
  skipWaiting(): Promise<void>
  addEventListener(type: 'install' | 'activate', listener: (event: LifeEvent) => void): void
  addEventListener(
    type: 'fetch',
    listener: (event: { request: Request; respondWith(response: Promise<Response>): void }) => void,
  ): void
}

declare const self: Scope

/** The build puts its list of files here, which also makes each build a new service worker. */
declare const BUILD: { readonly id: string; readonly files: string[] }

const root = new URL('.', self.location.href).href
const prefix = `stepwell ${root} `
const urls = new Set(['', ...BUILD.files].map((file) => root + file))

self.addEventListener('install', (event) => {
  // Requests to providers then skip this worker altogether.
  event.addRoutes?.({ condition: { requestMethod: 'POST' }, source: 'network' })
  event.waitUntil(
    caches
      .open(prefix + BUILD.id)
      .then((cache) => cache.addAll([...urls]))
      .then(() => self.skipWaiting()),
  )
})

self.addEventListener('activate', (event) => {
  // The build before stays, since an open tab may still load parts of it.
  const sweep = async (): Promise<void> => {
    const older = (await caches.keys()).filter(
      (name) => name.startsWith(prefix) && name !== prefix + BUILD.id,
    )
    await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)))
    await self.clients.claim()
  }
  event.waitUntil(sweep())
})

/** The network comes first, so that a new build is seen at once. */
self.addEventListener('fetch', (event) => {
  const { request } = event
  const url = request.url.replace(/[?#].*/, '').replace(/index\.html$/, '')
  if (request.method !== 'GET' || !(urls.has(url) || url.startsWith(`${root}assets/`))) return

  const kept = async (cacheName?: string): Promise<Response | undefined> =>
    caches.match(url, { cacheName, ignoreVary: true })
  const isHashed = url.startsWith(`${root}assets/`)

  event.respondWith(
    isHashed
      ? kept().then((response) => response ?? fetch(request))
      : fetch(request).catch(async () => (await kept(prefix + BUILD.id)) ?? Response.error()),
  )
})

export {}
