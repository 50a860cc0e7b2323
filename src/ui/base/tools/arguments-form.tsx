import { type ReactNode, useState } from 'react'
import * as z from 'zod'
import { tryJson } from '../../../lib/json'
import { asText } from '../../../tools/output'
import { Check, EditorField, SelectField, TextField } from '../controls/fields'
import { toJson } from '../format'

const propertySchema = z
  .object({
    type: z.unknown().optional(),
    description: z.string().optional(),
    enum: z.array(z.unknown()).optional(),
  })
  .catch({})

const propertiesSchema = z
  .object({ properties: z.record(z.string(), propertySchema) })
  .catch({ properties: {} })

/** A field for each parameter in a schema, or one JSON editor. Gives the arguments as JSON text. */
export function useArgumentsForm(parameters: string): [text: string, fields: ReactNode] {
  const [typed, setTyped] = useState(new Map<string, string>())
  const [json, setJson] = useState<string>()
  const properties = Object.entries(propertiesSchema.parse(tryJson(parameters)).properties)

  const given = properties.flatMap(([name, { type, enum: choices }]) => {
    const text = typed.get(name)
    if (!text) return []

    const choice = choices?.find((value) => asText(value) === text)
    return [[name, choice ?? ([type].flat().includes('string') ? text : (tryJson(text) ?? text))]]
  })
  const filled = toJson(Object.fromEntries(given))

  const inputs = properties.map(([name, { type, description, enum: choices }]) => {
    const options = choices?.map(asText) ?? (type === 'boolean' ? ['true', 'false'] : undefined)
    const field = {
      label: name,
      hint: description,
      value: typed.get(name) ?? '',
      onChange: (value: string) => setTyped(new Map(typed).set(name, value)),
    }

    if (options) return <SelectField key={name} options={['', ...options]} {...field} />
    return <TextField key={name} placeholder={typeof type === 'string' ? type : ''} {...field} />
  })

  const fields = (
    <>
      {json === undefined ? (
        inputs
      ) : (
        <EditorField label="Arguments" language="json" value={json} onChange={setJson} />
      )}
      <Check
        label="As JSON"
        value={json !== undefined}
        onChange={(on) => setJson(on ? filled : undefined)}
      />
    </>
  )
  return [json ?? filled, fields]
}
