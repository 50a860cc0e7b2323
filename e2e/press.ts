import type { Locator, Page } from '@playwright/test'

/** How long a person holds a button down. A click with no pause hides what moves or remounts meanwhile. */
const PRESS_MS = 100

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

/** A person's double click: the page has time to change between its two clicks. */
export async function doubleClick(control: Locator): Promise<void> {
  const page = control.page()
  await control.hover()

  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount })
    await page.waitForTimeout(PRESS_MS)
    await page.mouse.up({ clickCount })
    await page.waitForTimeout(PRESS_MS)
  }
}
