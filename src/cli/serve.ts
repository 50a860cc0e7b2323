import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { createServer } from 'node:http'
import { basename } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { fileURLToPath } from 'node:url'
import open from 'open'
import sirv from 'sirv'
import { blocksIn } from '../formats/byte-source'
import { fileSource, naming } from './files'
import { UsageError } from './usage-error'

/** Any other name reached us through DNS that someone else controls. */
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1)(:\d+)?$/i

/** Only the app itself can read the file that it was given. */
const FILE_HEADERS = {
  'content-type': 'application/octet-stream',
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
}

interface ServeOptions {
  readonly port: number
  readonly open: boolean
}

export async function serve(path: string | undefined, options: ServeOptions): Promise<void> {
  if (path !== undefined && !existsSync(path))
    throw new UsageError(`There is no file or command "${path}".`)

  const file = path === undefined ? undefined : naming(path, () => fileSource(path))
  const opening =
    path === undefined ? '' : `/?file#${new URLSearchParams({ open: basename(path) })}`
  let isOpened = file === undefined

  // `dev` looks files up for each request, so that a rebuilt app is served without a restart.
  const app = sirv(fileURLToPath(new URL('../app', import.meta.url)), { dev: true, etag: true })

  const server = createServer((request, response) => {
    if (!LOOPBACK_HOST.test(request.headers.host ?? '')) {
      response.writeHead(403).end('Stepwell answers only at localhost.')
    } else if (request.url === '/' && !isOpened) {
      response.writeHead(302, { location: opening, 'cache-control': 'no-store' }).end()
    } else if (request.url === '/opened-file' && file) {
      isOpened = true
      // A page that goes away in mid-file is no failure of the server.
      pipeline(blocksIn(file), response.writeHead(200, FILE_HEADERS)).catch(() => {})
    } else {
      app(request, response)
    }
  })

  await once(server.listen(options.port, '127.0.0.1'), 'listening').catch((error) => {
    if (error.code !== 'EADDRINUSE') throw error
    throw new Error(
      `Port ${options.port} is in use. Stop what is using it, or pass --port. ` +
        'The browser keeps sessions by port, so another port starts with none.',
    )
  })

  const address = server.address()
  const url = `http://localhost:${typeof address === 'object' ? address?.port : options.port}`
  console.log(`Stepwell is at ${url}${opening}`)

  if (options.open && process.stdout.isTTY) await open(url + opening)
}
