import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as wait } from 'node:timers/promises'
import { chromium } from '@playwright/test'
import { DONE, delta, say, serve, stream } from '../src/testing/server'
import { appOn, expect } from './app'
import { ensureBrowser } from './browser'

export async function launch(profile) {
  const flags = [
    '--headless',
    '--no-sandbox',
    '--disable-gpu',
    '--disable-background-networking',
    '--remote-debugging-port=0',
    '--window-size=1280,860',
    `--user-data-dir=${profile}`,
  ]
  const child = spawn(ensureBrowser(), [...flags, 'about:blank'], { detached: true })
  let said = ''
  while (!/ws:\S+\s/.test(said)) said += await once(child.stderr, 'data')

  const browser = await chromium.connectOverCDP(/ws:\S+/.exec(said)[0])
  const [page] = browser.contexts()[0].pages()

  /** Every process of the browser, with no warning. */
  async function kill() {
    process.kill(-child.pid, 'SIGKILL')
    await once(child, 'exit')
  }
  return { app: appOn(page), kill }
}

/** A model that streams numbered words and then calls a tool, which it also is. It goes on until told to end. */
async function startServer() {
  const [sent, effects, mode] = [[], [], { isEnding: false }]

  const server = await serve(async (response, { messages, n }, nth) => {
    if (!messages) return response.end(String(effects.push(n)))
    if (mode.isEnding) return say(response, `Finished ${nth}`)

    stream(response)
    for (let word = 0; word < 20 && !response.destroyed; word++) {
      response.write(delta({ content: ` w${sent.push(performance.now())}.` }))
      await wait(5)
    }
    response.end(
      delta({ tool_calls: [{ index: 0, function: { name: 'act', arguments: `{"n":${nth}}` } }] }) +
        DONE,
    )
  })
  return { ...server, sent, effects, mode }
}

/** Kills the browser at each of these delays into a run, and checks what it left. Gives how many milliseconds each lost. */
export async function killRuns({ baseURL, profile }, delays) {
  const server = await startServer()
  const agent = {
    model: { baseUrl: server.baseUrl, id: 'm' },
    tools: [{ kind: 'http', name: 'act', method: 'POST', url: server.origin, ask: false }],
    limits: { maxSteps: 1000 },
  }
  const losses = []
  let { app, kill } = await launch(profile)

  try {
    await app.page.goto(baseURL)
    await expect(app.page).toHaveURL(/session=/)

    for (const delay of delays) {
      const first = server.sent.length
      server.effects.length = 0
      server.mode.isEnding = false
      await app.load(agent)
      await enableIfAsked(app)
      const url = app.page.url()
      await app.send('Go')

      await expect(app.conversation).toContainText(' w')
      await wait(delay)
      const killedAt = performance.now()
      await kill()

      ;({ app, kill } = await launch(profile))
      await app.page.goto(url)
      await expect(app.status).toHaveText('Idle')
      const events = (await storedEvents(app.page, url)).map((line) => JSON.parse(line))
      const stored = Math.max(
        first,
        ...events.flatMap(({ texts = [] }) =>
          texts.map((text) => Number(/^ w(\d+)/.exec(text)?.[1] ?? 0)),
        ),
      )
      losses.push(Math.max(0, killedAt - (server.sent[stored] ?? Infinity)))

      const having = (type) => events.filter((event) => event.type === type).map(({ data }) => data)
      const started = having('tool/call').filter(({ callId }) =>
        having('tool/start').some((start) => start.callId === callId),
      )
      expect(having('turn/end')).toMatchObject(
        having('turn/start').map(() => ({ reason: { kind: 'interrupted' } })),
      )
      expect(having('tool/result')).toHaveLength(having('tool/call').length)

      await enableIfAsked(app)
      server.mode.isEnding = true
      await app.send('Finish')
      await app.finished('Finished')
      expect(
        started.map((call) => JSON.parse(call.arguments).n).slice(0, server.effects.length),
      ).toEqual(server.effects)
    }
    return losses
  } finally {
    await kill()
    await server.close()
  }
}

/** The browser writes `localStorage` late, so a kill can lose what was enabled. */
async function enableIfAsked(app) {
  if (await app.button('Review').isVisible()) await app.review()
}

function storedEvents(page, url) {
  return page.evaluate(
    async (session) => {
      const result = (request) =>
        new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)))
      const db = await result(indexedDB.open('stepwell'))
      const pages = await result(
        db
          .transaction('pages')
          .objectStore('pages')
          .getAll(IDBKeyRange.bound([session, 0], [session, Infinity])),
      )

      db.close()
      return pages.flatMap(({ lines }) => lines.split('\n'))
    },
    /session=([^&]*)/.exec(url)[1],
  )
}
