/** The index of the first item that passes, or the length. No item that fails may follow one that passes. */
export function firstWhere<T>(items: readonly T[], passes: (item: T) => boolean): number {
  let from = 0

  for (let stride = 2 ** Math.floor(Math.log2(items.length)); stride >= 1; stride /= 2) {
    const item = items[from + stride - 1]
    if (item !== undefined && !passes(item)) from += stride
  }
  return from
}
