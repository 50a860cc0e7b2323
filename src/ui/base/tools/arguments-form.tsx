import { type ReactNode, useState } from 'react'
import * as z from 'zod'
import { sameJson, tryJson } from '../../../lib/json'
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

type Property = z.infer<typeof propertySchema>
type Arguments = Record<string, unknown>

/** A blank field gives no argument. */
function argumentIn(text: string, { type, enum: choices }: Property): unknown {
  if (text === '') return undefined

  const choice = choices?.find((value) => asText(value) === text)
  if (choice !== undefined) return choice
  return [type].flat().includes('string') ? text : (tryJson(text) ?? text)
}

interface FieldsProps {
  /** A JSON Schema. */
  readonly parameters: unknown
  readonly value: Arguments
  readonly onChange: (value: Arguments) => void
}

/** A field for each parameter in a schema, and for any other argument that is given. */
export function ArgumentFields({ parameters, value, onChange }: FieldsProps): ReactNode {
  // The text is kept as typed while it stands for the value, so that "1.0" can become "1.05".
  const [typed, setTyped] = useState(new Map<string, string>())
  const described = new Map(Object.entries(propertiesSchema.parse(parameters).properties))
  const given = new Map(Object.entries(value))
  const names = [...new Set([...described.keys(), ...given.keys(), ...typed.keys()])]

  return names.map((name) => {
    const property = described.get(name) ?? {}
    const { type, description, enum: choices } = property
    const options = choices?.map(asText) ?? (type === 'boolean' ? ['true', 'false'] : undefined)
    const text = typed.get(name) ?? ''

    const field = {
      label: name,
      hint: description,
      value: sameJson(argumentIn(text, property), given.get(name))
        ? text
        : asText(given.get(name) ?? ''),
      onChange(changed: string): void {
        const all = new Map(given).set(name, argumentIn(changed, property))

        setTyped(new Map(typed).set(name, changed))
        onChange(Object.fromEntries([...all].filter(([, one]) => one !== undefined)))
      },
    }

    if (options)
      return (
        <SelectField key={name} options={[...new Set(['', ...options, field.value])]} {...field} />
      )
    return <TextField key={name} placeholder={typeof type === 'string' ? type : ''} {...field} />
  })
}

/** A field for each parameter in a schema, or one JSON editor. Gives the arguments as JSON text. */
export function useArgumentsForm(parameters: string): [text: string, fields: ReactNode] {
  const [typed, setTyped] = useState<Arguments>({})
  const [json, setJson] = useState<string>()

  // The schema may be edited meanwhile, and what it no longer has is not given.
  const schema = tryJson(parameters)
  const names = Object.keys(propertiesSchema.parse(schema).properties)
  const given = Object.fromEntries(
    names.flatMap((name) => (Object.hasOwn(typed, name) ? [[name, typed[name]]] : [])),
  )
  const filled = toJson(given)

  const fields = (
    <>
      {json === undefined ? (
        <ArgumentFields key={names.join()} parameters={schema} value={given} onChange={setTyped} />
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
