interface SilenceWatch {
  readonly signal: AbortSignal
  reset(): void
  abort(): void
  stop(): void
}

/** Aborts when `reset` has not been called for `ms`. A reset is too frequent to move a timer. */
export function watchForSilence(ms: number): SilenceWatch {
  const controller = new AbortController()
  let resetAt = performance.now()
  const timer = setInterval(() => performance.now() - resetAt >= ms && controller.abort(), ms / 10)

  return {
    signal: controller.signal,
    reset: () => {
      resetAt = performance.now()
    },
    abort: () => controller.abort(),
    stop: () => clearInterval(timer),
  }
}
