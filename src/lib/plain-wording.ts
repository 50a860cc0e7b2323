import type * as z from 'zod'

type Issue = z.core.$ZodRawIssue

const TYPES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'an object',
  record: 'an object',
  map: 'an object',
  null: 'null',
}

const FORMATS: Record<string, string> = { url: 'a URL such as https://example.com' }

/** What a schema says of a wrong value, unless it has its own words for that. */
export function plainWording(issue: Issue): string {
  const isMissing = issue.input === undefined
  const expected = expectedBy(issue)

  if (typeof issue.input === 'bigint' && expected?.includes('number')) return 'Too large a number'
  if (expected) return isMissing ? `Missing. Expected ${expected}` : `Expected ${expected}`
  if (isMissing) return 'Missing'

  switch (issue.code) {
    case 'too_small':
      return limitOf(issue.origin, issue.inclusive ? 'at least' : 'more than', issue.minimum)
    case 'too_big':
      return limitOf(issue.origin, issue.inclusive ? 'at most' : 'less than', issue.maximum)
    case 'unrecognized_keys':
      return `There is no field ${eitherOf(issue.keys.map(quoted))}`
    case 'invalid_key':
    case 'invalid_element':
      return withPath(issue.issues[0])
    case 'invalid_union':
      return withPath(closestOf(issue.errors))
    default:
      return withPath(undefined)
  }
}

/** A complaint, after the path of the value that it is about. */
export function withPath(issue: { path: unknown[]; message: string } | undefined): string {
  const path = issue?.path.join('.')
  return `${path ? `${path}: ` : ''}${issue?.message ?? 'This value cannot be used'}`
}

/** The kind of value that was wanted, if the value is of another kind. */
function expectedBy(issue: Issue | z.core.$ZodIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return TYPES[issue.expected]
    case 'invalid_value':
      return eitherOf(issue.values.map(quoted))
    case 'invalid_format':
      return FORMATS[issue.format]
    case 'invalid_union': {
      if ('options' in issue && Array.isArray(issue.options))
        return eitherOf(issue.options.map(quoted))

      const kinds = issue.errors.map(([first]) => (isOtherKind(first) ? expectedBy(first) : ''))
      return kinds.every(Boolean) ? eitherOf(kinds.map(String)) : undefined
    }
    default:
      return undefined
  }
}

function isOtherKind(issue: z.core.$ZodIssue | undefined): issue is z.core.$ZodIssue {
  return issue?.path.length === 0 && expectedBy(issue) !== undefined
}

/** Of the forms that a value may take, the one with the fewest faults was probably meant. */
function closestOf(forms: readonly z.core.$ZodIssue[][]): z.core.$ZodIssue | undefined {
  const sameKind = forms.filter(([first]) => !isOtherKind(first))
  return sameKind.sort((a, b) => a.length - b.length)[0]?.[0]
}

function limitOf(origin: string, bound: string, limit: number | bigint): string {
  const unit = { string: 'character', array: 'item' }[origin]

  if (!unit) return `Must be ${bound} ${limit}`
  if (bound === 'at least' && limit === 1) return 'Must not be empty'
  return `Must have ${bound} ${limit} ${unit}${limit === 1 ? '' : 's'}`
}

function quoted(value: unknown): string {
  return typeof value === 'string' ? `"${value.slice(0, 60)}"` : String(value)
}

function eitherOf(choices: readonly string[]): string {
  const all = [...new Set(choices)]
  const last = all.pop() ?? ''
  return all.length > 0 ? `${all.join(', ')} or ${last}` : last
}
