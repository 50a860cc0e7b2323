import type { Locator, Page } from '@playwright/test'

/** How long a person holds a button down. A click with no pause hides what moves or remounts meanwhile. */
export const PRESS_MS = 100

/** Makes every click in this process last as long as a person's. Playwright has no setting for it. */
export function pressLikeAPerson(page: Page): () => void {
  const locators: Locator = Object.getPrototypeOf(page.locator('body'))
  const { click } = locators

  locators.click = function (options) {
    return click.call(this, { delay: PRESS_MS, ...options })
  }
  return () => {
    locators.click = click
  }
}
