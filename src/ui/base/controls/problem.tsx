import {
  type ComponentProps,
  type ReactNode,
  startTransition,
  useEffect,
  useRef,
  useState,
} from 'react'
import { messageOf } from '../../../lib/errors'

type Guard = (work: () => unknown) => Promise<void>

/**
 * Runs work for a form, and gives what went wrong to show beside it. In a form or a dialog, that
 * goes as soon as the user changes something there, since it may no longer be true. So it does
 * anywhere when `subject` changes.
 */
export function useProblem(subject?: unknown): [problem: ReactNode, guard: Guard] {
  const [found, setFound] = useState<{ text: string; subject: unknown }>()
  const shown = useRef<HTMLParagraphElement>(null)
  if (found && found.subject !== subject) setFound(undefined)

  useEffect(() => {
    if (!found) return

    const clear = (event: Event): void => {
      const form = shown.current?.closest('[role=dialog]') ?? shown.current?.closest('form')
      if (!form || !isChangeIn(form, event)) return

      // Drawing at once would put a control's old value back before React has read its new one.
      startTransition(() => setFound((latest) => (latest === found ? undefined : latest)))
    }

    const listening = new AbortController()
    for (const type of ['input', 'click'])
      addEventListener(type, clear, { capture: true, signal: listening.signal })
    return () => listening.abort()
  }, [found])

  const guard: Guard = async (work) => {
    try {
      await work()
      setFound(undefined)
    } catch (error) {
      setFound({ text: messageOf(error), subject })
    }
  }

  const problem = found && (
    <Problem key="problem" ref={shown}>
      {found.text}
    </Problem>
  )
  return [problem, guard]
}

function isChangeIn(form: Element, { type, target }: Event): boolean {
  if (!(target instanceof Element) || !form.contains(target)) return false
  return type === 'input' || target.closest('button') !== null
}

export function Problem(props: ComponentProps<'p'>): ReactNode {
  return <p className="problem" role="alert" {...props} />
}
