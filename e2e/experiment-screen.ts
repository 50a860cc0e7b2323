import { say } from '../src/testing/server'
import { expect } from './app'

export const echo = (response, { messages }) =>
  say(response, messages.map(({ content }) => content).join(' | '))
export const statusOf = (page) => page.getByRole('status', { name: 'Experiment status' })
export const rowOf = (page, name) =>
  page.getByRole('table', { name: 'Variants' }).getByRole('row', { name })

export async function runToEnd({ button, page }, name = 'Run') {
  await button(name).click()
  await expect(statusOf(page)).toHaveText('Every run is done.', { timeout: 100_000 })
}
