import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { expect, test } from 'vitest'
import { fold } from '../../agent/fold'
import { sourceOf } from '../../debugger/imported'
import { standardPlugins } from '../../debugger/standard-plugins'
import { callsOf } from '../../log/message'
import { read } from '../../testing/importing'
import { COUNTERS } from '../../testing/raw-counts'
import { rawFile } from '../../testing/raw-counts/raw-file'
import { sum, where } from '../../testing/raw-counts/tally'
import { overviewOf } from '../../trace/overview'
import { describeFinding } from '../../trace/overview/wording'
import { Trace } from '../../trace/trace'

const corpus = process.env.STEPWELL_CORPUS
const NO_LOG = /^(streams|experiments)\/|licences\/|\.schema\.json$|\.md$/

/** The corpus, and the small cases that may lie beside it. */
const files = (corpus ? [corpus, `${corpus}/../cases`] : [])
  .filter((folder) => existsSync(folder))
  .flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => [name, `${folder}/${name}`]),
  )
  .filter(([name, path]) => !NO_LOG.test(name) && statSync(path).isFile())

function countsIn(sessions) {
  const events = sessions.flatMap(({ log }) => log.events)
  const replies = where(events, /^assistant\/message$/)
  const usages = sessions.map(({ log }) => fold(log.events, standardPlugins).usage)
  const orphans = events.filter(({ data }) => data.unread && data.name === 'result with no call')

  return {
    prompts: where(events, /^user\/message$/).filter(
      ({ data }) => data.message.source.kind === 'user',
    ).length,
    replies: replies.length,
    calls: sum(replies, ({ data }) => callsOf(data.message.content).length),
    results: where(events, /^tool\/result$/).length + orphans.length,
    errors: where(events, /^request\/error$/).length,
    inputTokens: sum(usages, (usage) => usage.inputTokens),
    outputTokens: sum(usages, (usage) => usage.outputTokens),
    unread: sum(sessions, ({ log }) => sourceOf(log).unread),
  }
}

test.skipIf(!corpus)('every counter has a file', () => {
  const idle = COUNTERS.filter(([pattern]) => !files.some(([name]) => pattern.test(name)))

  expect(idle.map(([pattern]) => pattern)).toEqual([])
})

test.each(files)('nothing is dropped, doubled or invented in %s', (name, path) => {
  const [, count] = COUNTERS.find(([pattern]) => pattern.test(name)) ?? []
  expect(count, 'The file needs a counter in testing/raw-counts').toBeDefined()

  expect(countsIn(read(readFileSync(path)).sessions)).toEqual({
    unread: 0,
    ...count(rawFile(path)),
  })
})

const overviewsOf = (path) =>
  read(readFileSync(path)).sessions.map(({ log }) => overviewOf(new Trace(log)))

test.each(files)(
  'the overview has the tokens that %s counts, and leads to real steps',
  (name, path) => {
    const [, count] = COUNTERS.find(([pattern]) => pattern.test(name))
    const { inputTokens, outputTokens } = count(rawFile(path))
    const overviews = overviewsOf(path)
    const strays = overviews.flatMap(({ findings, steps }) =>
      findings.filter(({ places }) => places.some(({ step = 0 }) => step > steps)),
    )

    expect(sum(overviews, ({ spent }) => spent.inputTokens)).toBe(inputTokens)
    expect(sum(overviews, ({ spent }) => spent.outputTokens)).toBe(outputTokens)
    expect(strays).toEqual([])
  },
)

test.skipIf(!corpus)('a run that reads 50 files ten times each has that as its one finding', () => {
  const [{ findings }] = overviewsOf(`${corpus}/logs/dsh/five-hundred-steps.zip`)

  expect(findings.map(describeFinding)).toEqual([
    expect.stringMatching(/^read .* gave the same result 10 times\. With 49 other read calls/),
  ])
})
