/** The call was wrong, rather than the work. The command exits with 2. */
export class UsageError extends Error {}
