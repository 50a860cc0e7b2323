import { jsonObjectSchema } from '../log/request'

const TYPES = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']

/** Keywords whose keys are names that the user chose, such as a property called `type`. */
const NAMED = ['properties', 'patternProperties', '$defs', 'definitions']

/** Keywords whose values are data or extensions, where `type` can mean anything. */
const DATA = /^(const|default|enum|examples?|x-.*)$/i

/**
 * A tool's JSON Schema. Type names are checked, and put in lower case as Gemini's are not, because
 * a type name that the validator does not know would make it refuse every call.
 */
export const parametersSchema = jsonObjectSchema.transform((schema, { issues }) => {
  const typeName = (given: unknown): string => {
    const name = String(given).trim().toLowerCase()
    const message = `"${given}" is not a type. Use one of ${TYPES.join(', ')}`

    if (!TYPES.includes(name)) issues.push({ code: 'custom', input: given, message })
    return name
  }

  const tidyObject = (object: object, holdsNames: boolean): Record<string, unknown> => {
    const entries = Object.entries(object).map(([key, value]) => {
      if (holdsNames) return [key, tidy(value, false)]
      if (key === 'type') return [key, Array.isArray(value) ? value.map(typeName) : typeName(value)]
      return [key, DATA.test(key) ? value : tidy(value, NAMED.includes(key))]
    })
    return Object.fromEntries(entries)
  }

  const tidy = (value: unknown, holdsNames: boolean): unknown => {
    if (Array.isArray(value)) return value.map((item) => tidy(item, false))
    return value instanceof Object ? tidyObject(value, holdsNames) : value
  }

  return tidyObject(schema, false)
})
