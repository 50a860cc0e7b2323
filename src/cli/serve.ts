import { once } from 'node:events'
import { createServer } from 'node:http'
import { fileURLToPath } from 'node:url'
import open from 'open'
import sirv from 'sirv'

/** Any other name reached us through DNS that someone else controls. */
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1)(:\d+)?$/i

interface ServeOptions {
  readonly port: number
  readonly open: boolean
}

export async function serve(options: ServeOptions): Promise<void> {
  // `dev` looks files up for each request, so that a rebuilt app is served without a restart.
  const app = sirv(fileURLToPath(new URL('../app', import.meta.url)), { dev: true, etag: true })

  const server = createServer((request, response) => {
    if (LOOPBACK_HOST.test(request.headers.host ?? '')) app(request, response)
    else response.writeHead(403).end('Stepwell answers only at localhost.')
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
  console.log(`Stepwell is at ${url}`)

  if (options.open && process.stdout.isTTY) await open(url)
}
