const NAME_CHARS = 60

/** The name that a session gets from its first message. */
export function nameFrom(message: string): string {
  return message.trim().slice(0, NAME_CHARS).replace(/\s+/g, ' ').trim().toWellFormed()
}
