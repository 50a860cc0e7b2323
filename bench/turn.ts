/** From the start of a log's first turn to its end, in milliseconds. */
export function turnMs(log) {
  const timeOf = (type) => JSON.parse(new RegExp(`^{"type":"${type}".*`, 'm').exec(log)[0]).time
  return timeOf('turn/end') - timeOf('turn/start')
}
