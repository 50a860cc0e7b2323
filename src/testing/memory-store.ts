/** A store of results that keeps their logs in memory. */
export function memoryStore() {
  const [results, logs] = [new Map(), new Map()]

  return {
    results,
    logs,
    keep: async () => {},
    logOf: async (key) => logs.get(key),
    async put({ key }, result, log) {
      results.set(key, result)
      if (log) logs.set(key, log)
    },
  }
}
