const BYTE_ORDER_MARKS = {
  'utf-8': [0xef, 0xbb, 0xbf],
  'utf-16le': [0xff, 0xfe],
  'utf-16be': [0xfe, 0xff],
}

const IN_TYPE = /;\s*charset\s*=\s*"?([\w:.-]+)/i
const IN_MARKUP = /(?:^<\?xml[^>]*encoding|<meta[^>]*charset)\s*=\s*["']?(?!utf-16)([\w:.-]+)/i
const DECLARED_WITHIN = 1024

/** A reply as text, by its byte order mark, its content type or its own markup, and else as UTF-8. */
export function decodeReply(bytes: Uint8Array, contentType: string): string {
  const labels = [markedIn(bytes), IN_TYPE.exec(contentType)?.[1], declaredIn(bytes, contentType)]
  const decoder = labels.map(decoderFor).find(Boolean) ?? new TextDecoder()

  // Unless it streams, Node 20 reads Windows-1252 as Latin-1, which has no euro sign.
  return decoder.decode(bytes, { stream: true }) + decoder.decode()
}

function markedIn(bytes: Uint8Array): string | undefined {
  return Object.entries(BYTE_ORDER_MARKS).find(([, mark]) =>
    mark.every((byte, place) => bytes[place] === byte),
  )?.[0]
}

function declaredIn(bytes: Uint8Array, contentType: string): string | undefined {
  if (!/html|xml/i.test(contentType)) return undefined
  return IN_MARKUP.exec(new TextDecoder().decode(bytes.subarray(0, DECLARED_WITHIN)))?.[1]
}

function decoderFor(label: string | undefined): TextDecoder | undefined {
  try {
    return label === undefined ? undefined : new TextDecoder(label)
  } catch {
    return undefined
  }
}
