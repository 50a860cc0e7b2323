import { Dexie } from 'dexie'
import { turnMs } from '../turn'

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms))

async function until(find, what) {
  for (let tries = 0; tries < 2000; tries++) {
    const found = find()
    if (found) return found
    await pause(5)
  }
  throw new Error(`The app never showed ${what}.`)
}

/** The built app in a frame, with an agent loaded and a message typed, as a user would have it. */
export async function framedApp(agent) {
  const frame = Object.assign(document.createElement('iframe'), {
    src: '/app/',
    width: 1280,
    height: 720,
  })
  document.body.append(frame)

  const find = (selector, text) =>
    until(
      () =>
        [...frame.contentDocument.querySelectorAll(selector)].find((found) =>
          found.textContent.includes(text),
        ),
      `${selector} ${text}`,
    )
  const click = async (text) => (await find('button:enabled', text)).click()
  await find('.composer', '')

  const clipboardData = new DataTransfer()
  clipboardData.setData('text/plain', JSON.stringify(agent))
  frame.contentWindow.dispatchEvent(new ClipboardEvent('paste', { clipboardData }))
  await click('Review')
  await click('Enable')
  await until(() => !frame.contentDocument.querySelector('[role=dialog]'), 'the dialog closed')
  ;(await find('.composer textarea', '')).focus()
  frame.contentDocument.execCommand('insertText', false, 'Go')

  return {
    /** Resolves once the turn's end is stored and on screen. */
    async run() {
      const shown = [await find('[aria-label="Agent status"]', ''), await find('footer', '')]
      const ended = new Promise((resolve) => {
        const text = () => shown.map(({ textContent }) => textContent).join(' ')
        const observer = new MutationObserver(
          () => /^Idle 1 turn.*Saved$/.test(text()) && resolve(),
        )

        for (const part of shown)
          observer.observe(part, { childList: true, characterData: true, subtree: true })
      })

      await click('Send')
      await ended
    },

    async close() {
      const session = new URLSearchParams(frame.contentWindow.location.hash.slice(1)).get('session')
      const db = await new Dexie('stepwell').open()
      const pages = await db
        .table('pages')
        .where('[session+from]')
        .between([session, 0], [session, Infinity])
        .toArray()
      const lines = pages.map((page) => page.lines).join('\n')

      frame.remove()
      await db.delete()
      return {
        turnMs: turnMs(lines),
        stored: lines.length,
        isComplete: lines.includes('"reason":{"kind":"completed"}'),
      }
    },
  }
}
