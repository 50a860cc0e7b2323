/** A refusal with a status or fields of its own. A failed assertion stands for a plain 400. */
export class Refusal extends Error {
  constructor(status, { message, type, code }) {
    super(message)
    this.status = status
    this.answer = { error: { message, type, code } }
  }
}

/** Counts as a tokenizer might: a token for each word and each run of marks. */
export const tokensIn = (value) => JSON.stringify(value).match(/\w+|[^\w\s]+/g).length
