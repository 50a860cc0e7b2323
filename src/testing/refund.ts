import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { attach, newFolder } from './attach'
import { model } from './cli'
import { REFUND_AGENT, refundModel } from './refund-model'

/** Records a wrong refund in `run.jsonl`, in a folder of its own. */
export async function recordRefund(...turns) {
  const provider = await model(refundModel())
  const cwd = newFolder()
  const command = [...REFUND_AGENT, ...turns]
  const path = join(cwd, 'calls.txt')

  await attach(['--upstream', provider.baseUrl, '--out', 'run.jsonl'], command, { cwd }).ended
  rmSync(path)

  /** What its tools have done since. */
  const done = () => (existsSync(path) ? readFileSync(path, 'utf8').trim().split('\n') : [])
  return { provider, cwd, command, done }
}
