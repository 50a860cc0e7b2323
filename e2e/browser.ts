import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from '@playwright/test'

const NAMES = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser']

const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
]

function find(): string | undefined {
  const folders = process.env.PATH?.split(delimiter) ?? []
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)))
  const candidates = [
    process.env.CHROME_PATH ?? '',
    ...onPath,
    ...USUAL_PLACES,
    chromium.executablePath(),
  ]
  return candidates.find((path) => existsSync(path))
}

function findAfter(command: string): string | undefined {
  spawnSync(command, { shell: true, stdio: 'inherit' })
  return find()
}

/** The path of a Chrome or Chromium, which is installed first if the machine has none. */
export function ensureBrowser(): string {
  const isRoot = process.getuid?.() === 0
  const path =
    find() ??
    findAfter(`npx playwright install chromium --no-shell${isRoot ? ' --with-deps' : ''}`) ??
    (isRoot ? findAfter('apt-get update && apt-get install -y chromium') : undefined)

  if (path) return path
  throw new Error(
    'The browser tests need Chrome or Chromium. Install one, or set CHROME_PATH to it.',
  )
}
