import { type Assertion, assertionSchema } from '../../formats/assertion'
import { typedAssertionIn } from '../../formats/assertion-text'
import { readYaml } from '../../formats/yaml'
import { firstIssue } from '../../lib/errors'
import { tryJson } from '../../lib/json'
import { head } from '../../lib/shorten'
import { visible } from '../printing'
import { UsageError } from '../usage-error'

const EXAMPLE = `Write it as '{"type": "contains", "value": "Tuesday"}', or as 'contains: Tuesday'.`

/** The assertions of one `--assert`: an object or a list as JSON, or the short form that tables of cases take. */
export function assertionsFrom(flag: string): Assertion[] {
  const refuse = (problem: string): never => {
    throw new UsageError(`--assert ${visible(head(flag, 80))}: ${problem}`)
  }
  // Windows' command prompt leaves single quotes on.
  const text = flag.trim().replace(/^'(.*)'$/s, '$1')
  const given = [/^[[{]/.test(text) ? structureIn(text) : text].flat()
  if (given.length === 0) refuse(`The list is empty. ${EXAMPLE}`)

  return given.map((item) => {
    if (item === undefined) return refuse(`It is not valid JSON. ${EXAMPLE}`)

    const written = typeof item === 'string' ? typedAssertionIn(item) : item
    if (!(written instanceof Object)) return refuse(`It names no type of assertion. ${EXAMPLE}`)

    const { data, error } = assertionSchema.safeParse(written)
    if (data) return data

    return 'type' in written
      ? refuse(`${firstIssue(error).replace(/^type: /, '')}.`)
      : refuse(`It has no "type". ${EXAMPLE}`)
  })
}

/** YAML also takes single quotes, keys with none, and a comma at the end. */
function structureIn(text: string): unknown {
  try {
    return tryJson(text) ?? readYaml(text)
  } catch {
    return undefined
  }
}
