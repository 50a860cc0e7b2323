import { expect } from './app'

/** The Cause panel, by roles and names. */
export function panelOf({ region, button }) {
  const panel = region('Cause')
  const status = (name) => panel.getByRole('status', { name, exact: true })

  return {
    panel,
    found: status('Cause found'),
    progress: status('Search status'),
    cost: status('Likely cost'),
    cap: (unit) => panel.getByRole('spinbutton', { name: `Cap, in ${unit}` }),
    press: (name) => button(name, panel).click(),
  }
}

/** Marks the call or reply that the inspector shows, with the assertion that is filled in. */
export async function markWrong(app) {
  await app.button('This is wrong', app.inspector).click()
  await app.button('Find the cause', app.page.getByRole('dialog')).click()
  await expect(app.page.getByRole('dialog')).toBeHidden()
}
