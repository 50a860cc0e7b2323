import { mapParts } from '../../lib/map-parts'

/** Gives what should stand in place of a credential that is written out. */
export type ReplaceCredential = (field: string, value: string) => string

const CREDENTIAL =
  /(apikey|(access|auth|api|bearer|refresh|session)token|(access|private|secret)key|secret|password|authorization)$/
/** In a body these mostly name plain data, as in `{"key": "colour"}`, so the value decides. */
const MAYBE_CREDENTIAL = /^(key|token|appkey|appid|auth)$/
/** As in `{"is_secret": "false"}` or `{"authorization": "none"}`. */
const SETTING = /^(true|false|yes|no|on|off|none|null|0|1)?$/i
/** A file's name, or a blockchain address. Both are public, however random they look. */
const PUBLIC_NAME = /\.[a-z]{2,4}$|^0x[\da-f]{40}$/i

/** How a field is written in a body that is text: as JSON, in a form, and in XML. */
const FIELDS: readonly [RegExp, decode: (written: string) => string][] = [
  [/("([\w.-]+)"\s*:\s*")([^"\\]+)(?=")/g, (written) => written],
  [
    /((?:^|&)([\w.-]+)=)([^&\s]+)/g,
    (written) => new URLSearchParams(`v=${written}`).get('v') ?? '',
  ],
  [/(<([\w.:-]+)>)([^<&]+)(?=<\/)/g, (written) => written],
]

/** A body template with each credential in it replaced. One that holds none is given back itself. */
export function replaceCredentials(body: unknown, replace: ReplaceCredential): unknown {
  if (typeof body !== 'string') return inJson(body, '', replace)

  return FIELDS.reduce(
    (text, [pattern, decode]) =>
      text.replace(pattern, (whole, start: string, field: string, value: string) =>
        isCredential(field, value) ? start + replace(field, decode(value)) : whole,
      ),
    body,
  )
}

function inJson(value: unknown, field: string, replace: ReplaceCredential): unknown {
  if (typeof value === 'string') return isCredential(field, value) ? replace(field, value) : value
  return mapParts(value, (part, key) => inJson(part, key, replace))
}

function isCredential(field: string, value: string): boolean {
  const name = field.toLowerCase().replace(/[^a-z]/g, '')
  if (SETTING.test(value.trim()) || value.includes('{{')) return false

  return CREDENTIAL.test(name) || (MAYBE_CREDENTIAL.test(name) && looksGenerated(value))
}

/** A name that a person made, such as `user-settings-v2`, has no long stretch of both letters and digits. */
function looksGenerated(value: string): boolean {
  if (!/^\S{20,}$/.test(value) || PUBLIC_NAME.test(value)) return false

  const stretches = value.match(/[a-z\d]{12,}/gi) ?? []
  return stretches.some((stretch) => /\d/.test(stretch) && /\D/.test(stretch))
}
