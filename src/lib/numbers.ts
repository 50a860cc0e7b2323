/** An amount with its noun, such as `1 step` or `1,200 steps`. */
export function count(amount: number, noun: string): string {
  return `${amount < 1000 ? amount : amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`
}

/** In dollars. A small cost keeps two digits, so that it never shows as zero. */
export function formatCost(cost: number): string {
  const digits = cost > 0 && cost < 0.1 ? { maximumSignificantDigits: 2 } : {}
  return cost.toLocaleString('en', { style: 'currency', currency: 'USD', ...digits })
}

export function formatBytes(bytes: number): string {
  const [amount, unit] = bytes < 999_500 ? [bytes / 1e3, 'kB'] : [bytes / 1e6, 'MB']
  return `${amount.toLocaleString('en', { maximumSignificantDigits: 3 })} ${unit}`
}

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 })

/** Such as `950`, `34k` or `11.4M`. */
export function formatTokens(tokens: number): string {
  return compact.format(tokens).replace('K', 'k')
}

/** Such as `1 token` or `34k tokens`. */
export function describeTokens(tokens: number): string {
  const amount = formatTokens(tokens)
  return `${amount} ${amount === '1' ? 'token' : 'tokens'}`
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`
  if (ms < 120_000) return `${(ms / 1000).toFixed(1)} s`
  return ms < 7_200_000 ? `${(ms / 60_000).toFixed(1)} min` : `${(ms / 3_600_000).toFixed(1)} h`
}
