import * as z from 'zod'

/** The host's answer to one of a program's questions, by its number. */
export interface Answer {
  readonly ask: number
  readonly now: number
  readonly value?: unknown
  readonly error?: { readonly message: string; readonly kind?: string }
}

/**
 * One run of a program, from its start. A program that waits for the host is not kept: it is run
 * again with one more answer. So the engine holds nothing between jobs, and can always be killed.
 */
export interface Job {
  /** A function expression, which is given `input` and a `Guest`. */
  readonly main: string
  /** The user's own module. */
  readonly module: string
  /** `Given`, as JSON. */
  readonly given: string
  /** What starts each text in `given` that stands for a BigInt. */
  readonly mark: string
}

/** All that a program can depend on. */
export interface Given {
  readonly input: unknown
  readonly now: number
  readonly seed: number
  readonly answers: readonly Answer[]
}

/** What `main` has of the sandbox. */
export interface Guest {
  readonly exports: { readonly default?: unknown }
  ask(name: string, value?: unknown): Promise<unknown>
}

const thrownSchema = z.object({
  message: z.string(),
  line: z.number().optional(),
  /** Set when the program only passed on the failure of this question. */
  ask: z.number().optional(),
})

export const reportSchema = z.object({
  asks: z.array(z.object({ name: z.string(), value: z.unknown().optional() })),
  console: z.array(z.string()),
  /** Absent while the program waits. */
  end: z.union([z.object({ thrown: thrownSchema }), z.object({ value: z.unknown() })]).optional(),
})

export type Report = z.infer<typeof reportSchema>
