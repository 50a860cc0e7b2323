/** About right for English and for code. */
const CHARS_A_TOKEN = 4

/** For text whose tokens no provider has counted. */
export function estimateTokens(chars: number): number {
  return Math.ceil(chars / CHARS_A_TOKEN)
}
