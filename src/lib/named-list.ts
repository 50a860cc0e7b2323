import * as z from 'zod'

/** A list in which each name stands once. It is empty by default. */
export function namedListSchema<T extends z.ZodType<{ name: string }>>(
  item: T,
): z.ZodDefault<z.ZodArray<T>> {
  return z
    .array(item)
    .check(({ value, issues }) => {
      const names = value.map(({ name }) => name)
      const twice = names.find((name, index) => names.indexOf(name) < index)
      if (twice)
        issues.push({ code: 'custom', input: value, message: `"${twice}" is listed twice` })
    })
    .default([])
}

/** `wanted`, with a number after it if the list has that name already. */
export function freeName(wanted: string, list: readonly { name: string }[], joint = '_'): string {
  let name = wanted
  for (let n = 2; list.some((item) => item.name === name); n++)
    name = wanted.slice(0, 60) + joint + n
  return name
}
