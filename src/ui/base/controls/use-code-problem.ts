import { useEffect, useState } from 'react'
import type { CodeKind, CodeProblem } from '../../../worker/api'
import { isEnabled } from '../stores/grants'
import { attempt } from '../stores/notices'
import { worker } from '../stores/worker'

const TYPING_MS = 400

/** What keeps some code from loading, checked when the typing stops. */
export function useCodeProblem(kind: CodeKind, code: string): CodeProblem | undefined {
  const [opened] = useState(code)
  const [checked, setChecked] = useState<{ code: string; problem?: CodeProblem }>()

  useEffect(() => {
    // Checking runs the module, and opening an imported one is not yet enabling it.
    if (code === opened && !isEnabled(code)) return

    const check = async (): Promise<void> =>
      setChecked({ code, problem: await worker.checks.checkCode(kind, code) })
    const timer = setTimeout(() => attempt(check()), TYPING_MS)
    return () => clearTimeout(timer)
  }, [kind, code, opened])

  return checked?.code === code ? checked.problem : undefined
}

/** Keeps code that cannot run from being saved. */
export async function assertLoads(kind: CodeKind, code: string): Promise<void> {
  const problem = await worker.checks.checkCode(kind, code)
  if (problem) throw new Error(`The code cannot be saved. ${problem.message}`)
}
