import { readFile } from 'node:fs/promises'
import { AxeBuilder } from '@axe-core/playwright'
import { test as base, expect } from '@playwright/test'
import { callTool, say, serve } from '../src/testing/server'
import { pressLikeAPerson } from './press'

/** Most tests read the list of sessions, so they begin as a user who has left its drawer open. */
function leaveDrawerOpen() {
  const preferences = JSON.stringify({ state: { isDrawerOpen: true }, version: 0 })
  try {
    localStorage['stepwell.preferences'] ??= preferences
  } catch {
    // A blank page has no storage.
  }
}

/** The app as a user reaches it: by roles and names. */
export function appOn(page) {
  const button = (name, within = page) => within.getByRole('button', { name, exact: true })
  const region = (name) => page.getByRole('region', { name, exact: true })
  const field = (name) => page.getByRole('textbox', { name, exact: true })
  const tab = (name) => page.getByRole('tab', { name, exact: true }).click()
  const status = page.getByRole('status', { name: 'Agent status' })
  const [conversation, inspector] = [region('Conversation'), region('Inspector')]

  // Playwright catches file choosers only while one is listened for, and switching that on can lose a race with the click.
  page.on('filechooser', () => {})
  void page.addInitScript(leaveDrawerOpen)

  /** Does something that opens another session, and waits until it is on screen. */
  async function opening(action) {
    const session = () => new URLSearchParams(new URL(page.url()).hash.slice(1)).get('session')
    const before = session()
    await action()
    await expect.poll(session).not.toBe(before)
  }

  async function choose(menu, item) {
    await button(menu).click()
    await page.getByRole('menuitem', { name: item, exact: true }).click()
  }

  async function upload(content, name = 'file.json', through = 'Import') {
    const chooser = page.waitForEvent('filechooser')
    await button(through).click()
    await (await chooser).setFiles({
      name,
      mimeType: name.endsWith('.png') ? 'image/png' : 'text/plain',
      buffer: Buffer.from(content),
    })
  }

  async function download(item, menu = 'Export') {
    const started = page.waitForEvent('download')
    await choose(menu, item)
    return readFile(await (await started).path(), 'utf8')
  }

  async function connect(baseUrl, { key = '', model = 'test-model' } = {}) {
    await button('Add connection').click()
    await page.getByLabel('Base URL').fill(baseUrl)
    await page.getByLabel('API key').fill(key)
    await page.getByRole('dialog').getByLabel('Model', { exact: true }).fill(model)
    await button('Save').click()
    await expect(page.getByRole('dialog')).toBeHidden()
  }

  async function send(text) {
    await field('Message').fill(text)
    await button('Send').click()
  }

  async function breakAt(kind, where) {
    await button('Breakpoints').click()
    await page.getByLabel('Kind').selectOption(kind)
    await (kind === 'stop'
      ? page.getByLabel('Where').selectOption(where)
      : page.getByLabel('Where').fill(where))
    await button('Add').click()
    await expect(button(`Remove ${where}`)).toBeVisible()
    await page.keyboard.press('Escape')
  }

  async function clearBreakpoint(where) {
    await button('Breakpoints').click()
    await button(`Remove ${where}`).click()
    await page.keyboard.press('Escape')
  }

  /** Steps once, and gives the status that follows. */
  async function step() {
    const before = await status.textContent()
    await button('Step').click()
    await expect(status).not.toHaveText(before)
    await expect(status).not.toHaveText(/^Running/)
    return status.textContent()
  }

  async function visit(hash = '') {
    await page.goto(`/${hash}`)
    await expect(page).toHaveURL(/session=/)
  }

  async function finished(text) {
    await expect(conversation).toContainText(text)
    await expect(status).toHaveText('Idle')
  }

  /** Waits for the end of a turn whose reply is not known. Leaves the Events tab shown. */
  async function turnEnded() {
    await tab('Events')
    await expect(region('Events')).toContainText('turn/end')
  }

  return {
    ...{ page, button, region, field, status, conversation, inspector },
    ...{
      opening,
      choose,
      upload,
      download,
      connect,
      send,
      breakAt,
      clearBreakpoint,
      step,
      visit,
      finished,
      turnEnded,
      tab,
    },
    /** Opens a section of the Agent panel. */
    async section(title) {
      await tab('Agent')
      // The editor above the sections loads on first use, and moves them down.
      await field('System prompt').waitFor()
      await region('Agent')
        .locator('summary', { hasText: new RegExp(`^${title}`) })
        .click()
    },
    /** Brings every bar of a short run into the timeline's view. */
    async showWholeRun() {
      const toggle = button('Whole run')
      if ((await toggle.getAttribute('aria-pressed')) === 'false') await toggle.click()
    },
    async review() {
      await button('Review').click()
      await button('Enable').click()
      await expect(page.getByRole('dialog')).toBeHidden()
    },
    load: (agent) => opening(() => upload(JSON.stringify(agent))),
    call: (text) => conversation.locator('button.call', { hasText: text }),
  }
}

export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page })
    .options({ rules: { 'label-content-name-mismatch': { enabled: true } } })
    .analyze()
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')

  expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([])
}

const PLAN = ['a', 'b'].map((id) => ({ id, description: `Do ${id}`, depends_on: [] }))

export const LOOKUP = {
  kind: 'mock',
  name: 'lookup',
  parameters: { type: 'object', properties: { q: { type: 'string' } }, required: ['q'] },
  result: 'Found it',
}

/** A model that plans two nodes, calls `lookup` after each user message, and repeats its result. */
export function lookupModel(response, { messages, tools, tool_choice }) {
  const last = messages.at(-1)

  if (messages[0].content.includes('needs_decomposition')) {
    return say(
      response,
      JSON.stringify({ needs_decomposition: true, dag: PLAN, reason: 'Two parts.' }),
    )
  }
  if (!tools) return say(response, '{"verb": "Looked", "object": "it up"}')
  if (tool_choice === 'none') return say(response, 'The final answer.')
  return last.role === 'tool'
    ? say(response, `Heard: ${last.content}`)
    : callTool(response, 'lookup', { q: 'x' })
}

export const test = base.extend({
  async app({ page }, use, { project }) {
    const errors = []
    page.on('pageerror', (error) => errors.push(error.message))
    // A benchmark times from the click, so its clicks take no time.
    const restoreClicks = project.name === 'bench' ? undefined : pressLikeAPerson(page)

    await use(appOn(page))
    restoreClicks?.()
    expect(errors).toEqual([])
  },

  /** Starts a server, and opens a session whose agent talks to it. */
  async agentOn({ app }, use) {
    const servers = []

    await use(async (handle, agent = {}) => {
      const server = await serve(handle)
      servers.push(server)

      await app.visit()
      await app.load({
        tools: [LOOKUP],
        ...agent,
        model: { baseUrl: server.baseUrl, id: 'test-model' },
      })
      await app.review()
      return { ...server, sent: (index = -1) => JSON.parse(server.requests.at(index).body) }
    })
    await Promise.all(servers.map((server) => server.close()))
  },
})

export { expect }
