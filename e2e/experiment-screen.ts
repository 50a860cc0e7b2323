import { say } from '../src/testing/server'
import { expect } from './app'

export const echo = (response, { messages }) =>
  say(response, messages.map(({ content }) => content).join(' | '))
export const statusOf = (page) => page.getByRole('status', { name: 'Experiment status' })

export const answersOf = (page) => page.getByRole('table', { name: 'Answers' })
/** Columns and rows are counted from 0, without the cases and the headers. */
export const headerOf = (page, column) =>
  answersOf(page)
    .locator('thead th')
    .nth(column + 1)
export const columnOf = (page, name) => answersOf(page).getByRole('columnheader', { name })
export const cellOf = (page, row, column = 0) =>
  answersOf(page)
    .locator(`tr[aria-rowindex="${row + 2}"] > td`)
    .nth(column)

export const allDone = (page) =>
  expect(statusOf(page)).toHaveText('Every run is done.', { timeout: 100_000 })

/** Waits for the status to tell of work, since it follows an edit a moment later. */
export async function runToEnd({ button, page }, name = 'Run') {
  await expect(statusOf(page)).not.toHaveText(/^$|Every run is done/)
  await button(name).click()
  await allDone(page)
}
