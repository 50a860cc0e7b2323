import { spawn } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { setTimeout as wait } from 'node:timers/promises'
import sirv from 'sirv'
import { ensureBrowser } from '../e2e/browser'

/** A Chromium with no debugger attached, since one slows requests. Its page runs jobs and times itself. */
export async function openStage(flags = []) {
  const results = new EventEmitter()
  const [page, app] = [sirv('bench/dist'), sirv('dist')]

  const server = createServer(async (request, response) => {
    if (request.url === '/next') results.emit('result', await json(request), response)
    else if (request.url.endsWith('offline.js')) response.writeHead(404).end()
    else (request.url.startsWith('/app/') ? app : page)(request, response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  const profile = mkdtempSync(join(tmpdir(), 'stepwell-'))
  const browser = spawn(
    ensureBrowser(),
    [
      '--headless',
      '--no-sandbox',
      '--disable-gpu',
      '--no-first-run',
      '--disable-background-networking',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
      '--window-size=1320,900',
      `--user-data-dir=${profile}`,
      ...flags,
      `http://localhost:${server.address().port}/`,
    ],
    { stdio: 'ignore' },
  )
  let [, waiting] = await once(results, 'result')

  return {
    async run(job) {
      waiting.end(JSON.stringify(job))
      const [result, next] = await once(results, 'result')
      waiting = next

      if (result.isComplete !== true)
        throw new Error(`${job.who} did not finish. ${result.isComplete}`)
      return result
    },

    async close() {
      browser.kill()
      await once(browser, 'exit')
      server.close().closeAllConnections()
      // Its helper processes write for a moment longer.
      await wait(1000)
      rmSync(profile, { recursive: true })
    },
  }
}
