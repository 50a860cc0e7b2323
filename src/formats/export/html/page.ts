import { markup } from './markup'
import { STYLE } from './style'

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"

export const PAGE_END = '</main></body></html>\n'

/** Opens a page that has no script and loads nothing. `style` adds to what all reports share. */
export function pageStart(title: string, style = ''): string {
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${{ html: POLICY }}">
<meta name="viewport" content="width=device-width"><title>${title}</title><style>${{ html: STYLE + style }}</style></head><body><main>\n`
    .html
}
