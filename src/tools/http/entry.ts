import * as z from 'zod'
import { headersSchema } from '../../agent/secrets'
import { stringifyJson } from '../../lib/json'
import { definitionFields, optionFields } from '../fields'
import { CALL_SLOT, SLOT } from '../slot'
import { toolUrlSchema } from '../url'

export const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'] as const

export const httpSchema = z
  .strictObject({
    kind: z.literal('http'),
    ...definitionFields,
    method: z.string().trim().toUpperCase().pipe(z.enum(METHODS)).default('GET'),
    url: toolUrlSchema,
    headers: headersSchema.optional(),
    /** JSON with slots in its strings, or text with slots. */
    body: z.unknown().optional(),
    ...optionFields,
  })
  .refine(({ method, body }) => method !== 'GET' || body === undefined, {
    path: ['body'],
    error: 'A GET request has no body',
  })
  .check(({ value: { url, headers, body, parameters }, issues }) => {
    const names = Object.keys(parameters.properties ?? {})
    const slots = Array.from(
      stringifyJson([url, headers, body]).matchAll(SLOT),
      ([, name = '']) => name,
    )
    const known = [...names, CALL_SLOT]
    const stray = slots.find((name) => !name.startsWith('secret.') && !known.includes(name))

    if (stray && names.length > 0)
      issues.push({
        code: 'custom',
        input: url,
        message: `{{${stray}}} is not one of its parameters`,
      })
  })

export type HttpEntry = z.infer<typeof httpSchema>
