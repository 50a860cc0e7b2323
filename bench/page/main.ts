import { wrap } from 'comlink'
import { framedApp, pause } from './framed-app'

/** Lets what was just loaded settle, so that no run pays for the one before. */
const REST_MS = 1500

async function timePeer({ who, agent, size }) {
  const thread = new Worker(new URL('./peer-worker.ts', import.meta.url), { type: 'module' })
  const peer = wrap(thread)
  await peer.load(who)
  await pause(REST_MS)

  const began = performance.now()
  const { text, stored } = await peer.run({ baseUrl: agent.model.baseUrl, size })
  const ms = performance.now() - began

  thread.terminate()
  return { ms, stored, isComplete: text.endsWith('END') || text.slice(-200) }
}

/** Also gives the gaps between frames, and the longest task, if the job asks. */
async function timeApp({ agent, watchesFrames }) {
  const app = await framedApp(agent)
  await pause(REST_MS)

  const [frames, tasks] = [[], [0]]
  const observer = new PerformanceObserver((list) =>
    tasks.push(...list.getEntries().map(({ duration }) => duration)),
  )
  let request
  const onFrame = (time) => {
    frames.push(time)
    request = requestAnimationFrame(onFrame)
  }
  if (watchesFrames) request = requestAnimationFrame(onFrame)
  observer.observe({ type: 'longtask' })

  const began = performance.now()
  await app.run()
  const ms = performance.now() - began

  await pause(100)
  cancelAnimationFrame(request)
  observer.disconnect()
  const dropped = 1 - (frames.length - 1) / ((frames.at(-1) - frames[0]) * 0.06)
  return { ms, dropped, longestTask: Math.max(...tasks), ...(await app.close()) }
}

// The runner answers each result with the next job.
for (let result = {}; ; ) {
  const job = await (await fetch('/next', { method: 'POST', body: JSON.stringify(result) })).json()
  result = await (job.who === 'stepwell' ? timeApp : timePeer)(job).catch((error) => ({
    isComplete: error.stack,
  }))
}
