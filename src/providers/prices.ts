import type { Model, Usage } from '../log/request'
import { presetOf } from './presets'

type Pricer = (usage: Usage) => Usage

const unpriced: Pricer = (usage) => usage

/**
 * Puts the list price on a reply's usage, where it is logged, so that a later list changes no old
 * cost. The list is big, so it loads while the first request to a listed provider is under way.
 */
export async function pricerFor(config: Model): Promise<Pricer> {
  const providerId = presetOf(config).prices
  if (!providerId || config.price) return unpriced

  // If the list fails to load, the reply is kept without a cost rather than lost.
  const list = await import('@pydantic/genai-prices').catch(() => undefined)
  if (!list) return unpriced

  return (usage) => {
    const counts = {
      input_tokens: usage.inputTokens,
      output_tokens: usage.outputTokens,
      cache_read_tokens: usage.cachedTokens,
      cache_write_tokens: usage.cacheWriteTokens,
    }

    try {
      const found = list.calcPrice(counts, config.id.replace(/^models\//, ''), { providerId })
      const isListed = found && Object.keys(found.model_price).length > 0
      return { ...usage, cost: usage.cost ?? (isListed ? found.total_price : undefined) }
    } catch {
      return usage
    }
  }
}
