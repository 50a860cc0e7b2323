/** Computes once for each object, and forgets when the object goes. */
export function memoize<K extends object, V>(
  compute: (key: K) => V,
  values = new WeakMap<K, V>(),
): (key: K) => V {
  return (key) => {
    const known = values.get(key)
    if (known !== undefined) return known

    const value = compute(key)
    values.set(key, value)
    return value
  }
}
