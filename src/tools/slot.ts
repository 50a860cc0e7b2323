export const SLOT = /\{\{ *([^{}\s]+) *\}\}/g

/** The slot for a value that is new for each call, and the same if the browser sends that call again. */
export const CALL_SLOT = 'call.uuid'
