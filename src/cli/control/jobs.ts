import type { JobEnding } from '../../attach/command-job'
import type { ProcessMessage, RequestOf } from '../../attach/control-messages'
import type { LogFile } from '../../formats/log-file'
import { throttle } from '../../lib/throttle'
import type { Attachment } from '../attach/attachment'
import { findSession } from './commands'

const UPDATE_MS = 100

/** The runs of the command that one page's experiments ask for. Only that page hears of them. */
export class Jobs {
  /** By the id of the request. */
  readonly #running = new Map<number, { stopping: AbortController; over: Promise<unknown> }>()

  constructor(
    private readonly attachment: Attachment,
    private readonly send: (message: ProcessMessage) => void,
  ) {}

  async run(id: number, { sessionId, values = {}, job }: RequestOf<'job'>): Promise<JobEnding> {
    const recorded = sessionId === undefined ? undefined : findSession(this.attachment, sessionId)
    if (job.stop && !recorded) throw new Error('A run from a stop needs its session.')

    const stopping = new AbortController()
    const sent = new Map<LogFile, number>()

    const sendNew = (): void => {
      for (const [session, from] of sent) {
        const { info, log } = session
        if (log.length > from) this.send({ type: 'growth', id, info, entries: log.entries(from) })
        sent.set(session, log.length)
      }
    }
    const sendSoon = throttle(sendNew, UPDATE_MS)
    const onGrowth = (session: LogFile): void => {
      if (!sent.has(session)) sent.set(session, 0)
      sendSoon()
    }

    const watch = { signal: stopping.signal, onGrowth }
    const over = this.attachment.runAside(job, watch, values, recorded)
    this.#running.set(id, { stopping, over })

    return over.finally(() => {
      this.#running.delete(id)
      sendNew()
    })
  }

  cancel(id: number): void {
    this.#running.get(id)?.stopping.abort(new Error('The run was cancelled.'))
  }

  /** Resolves once no command is left. */
  async stop(): Promise<void> {
    const running = [...this.#running.values()]

    for (const { stopping } of running) stopping.abort(new Error('stepwell attach has exited.'))
    await Promise.allSettled(running.map(({ over }) => over))
  }
}
