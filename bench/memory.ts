import { readdirSync, readFileSync } from 'node:fs'

/** Megabytes that the processes whose command line has `mark` hold, by Linux's own count. */
function megabytesOf(mark) {
  const read = (pid, name) => readFileSync(`/proc/${pid}/${name}`, 'utf8')
  let kilobytes = 0

  for (const pid of readdirSync('/proc').filter(Number)) {
    try {
      if (!read(pid, 'cmdline').includes(mark)) continue
      kilobytes += Number(/RssAnon:\s*(\d+)/.exec(read(pid, 'status'))[1])
    } catch {
      // The process has ended.
    }
  }
  return kilobytes / 1000
}

/** The most memory that those processes take during `work`, beyond what they held before it. */
export async function addedMemory(mark, work) {
  const before = megabytesOf(mark)
  let most = before
  const timer = setInterval(() => {
    most = Math.max(most, megabytesOf(mark))
  }, 50)

  await work().finally(() => clearInterval(timer))
  return most - before
}
