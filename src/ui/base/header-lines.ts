/** Headers as people type them: `Name: value`, one to a line. */
export function writeHeaderLines(headers: Readonly<Record<string, string>> = {}): string {
  return Object.entries(headers)
    .map(([name, value]) => `${name}: ${value}`)
    .join('\n')
}

export function readHeaderLines(text: string): Record<string, string> | undefined {
  const lines = text.split(/[\r\n]+/).filter((line) => line.trim() !== '')
  const pairs = lines.map((line) => {
    const [, name, value] = /^\s*([^:]+?)\s*:\s*(.*?)\s*$/.exec(line) ?? []
    if (name === undefined)
      throw new Error('Write each header as Name: value, on a line of its own.')
    return [name, value]
  })

  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined
}
