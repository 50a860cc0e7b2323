import { readFileSync } from 'node:fs'
import { test } from '@playwright/test'
import { median, node, report } from './figures'
import { startModel } from './model'
import { openStage } from './stage'
import { turnMs } from './turn'

const REPEATS = Number(process.env.BENCH_REPEATS ?? 5)
const RUNNERS = process.env.BENCH_RUNNERS?.split(',') ?? [
  'bare',
  'stepwell',
  'pi',
  'openai-agents',
  'ai',
  'langgraph',
]
const JOBS = [
  ['steps', 200],
  ['chunks', 50_000],
]

const model = await startModel()
test.afterAll(() => model.close())

for (const [shape, size] of JOBS) {
  test(`${size} ${shape}, in Chromium`, async () => {
    const stage = await openStage()
    const runs = new Map(RUNNERS.map((who) => [who, []]))

    try {
      for (let repeat = 0; repeat < REPEATS; repeat++)
        for (const [who, results] of runs)
          results.push(await stage.run({ who, size, agent: model.agent(shape, size) }))
    } finally {
      await stage.close()
    }

    const [unit, toRate] =
      shape === 'steps'
        ? ['ms a step', (ms) => ms / size]
        : ['chunks a second', (ms) => (1000 * size) / ms]

    for (const [who, results] of runs) {
      const [{ stored, turnMs }] = results
      report(
        who,
        results.map(({ ms }) => toRate(ms)),
        unit,
      )
      if (turnMs)
        report(
          `${who}, by its log`,
          results.map((result) => toRate(result.turnMs)),
          unit,
        )
      if (stored) report(`${who}, stored`, stored / 1e6, 'MB')
    }
  })

  test(`${size} ${shape}, in Node`, async () => {
    const [bare, ours] = [[], []]

    // Each is a fresh process, timed from the start of its turn to the end.
    for (let repeat = 0; repeat < 2 * REPEATS - 1; repeat++) {
      const script = `const { run } = await import('./bench/dist/node/bare.js')
        const began = performance.now()
        await run(${JSON.stringify(model.agent(shape, size).model)})
        console.log(String(performance.now() - began))`
      bare.push(Number((await node('--input-type=module', '-e', script)).stdout))

      ours.push(turnMs(readFileSync(await model.record(shape, size), 'utf8')))
    }

    report('bare', bare)
    report('stepwell run', ours)
    report('ratio', median(ours) / median(bare), '×')
  })
}

for (const [shape, size] of [
  ['markdown', 20_000],
  ['reasoning', 20_000],
  ['code', 20_000],
  ['arguments', 20_000],
  ['plan', 200],
]) {
  test(`smoothness: ${shape}`, async () => {
    const stage = await openStage()
    const job = { who: 'stepwell', agent: model.agent(shape, size), watchesFrames: true }
    const { dropped, longestTask } = await stage.run(job).finally(stage.close)

    report(`${shape}, frames dropped`, Math.max(0, 100 * dropped), '%')
    report(`${shape}, longest task (0 if none passed 50)`, longestTask)
  })
}
