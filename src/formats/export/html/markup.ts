import { escapeXml } from '../../../lib/xml'

/** HTML that is safe to put in a page. */
export interface Markup {
  readonly html: string
}

/** A text is escaped. `false` and `undefined` give nothing. */
type Part = Markup | string | number | false | undefined | readonly Part[]

/** A template in which all that a session says stays text. */
export function markup(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  return { html: literals.map((literal, place) => literal + htmlOf(parts[place])).join('') }
}

function htmlOf(part: Part): string {
  if (part === false || part === undefined) return ''
  if (typeof part !== 'object') return escapeXml(String(part))
  return 'html' in part ? part.html : part.map(htmlOf).join('')
}

/** A heading with what stands under it, or nothing if there are no items. */
export function listed(heading: string, items: readonly Markup[]): Markup | false {
  return items.length > 0 && markup`<h2>${heading}</h2><ul class="items">${items}</ul>`
}
