import { readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { describe, expect, test } from 'vitest'
import { newFolder } from '../../testing/attach'
import { bisect, startBisect } from '../../testing/bisect'
import { KEY, model, stepwell } from '../../testing/cli'
import { DONE, delta, refuse, say, stream } from '../../testing/server'

const EXAMPLE = resolve('public/examples/refund.jsonl')
const IS_129 = { type: 'contains', value: 'is 129 euros' }
const STEPS = 6
const DECISIVE = 3

const callOf = (page) => ({
  id: `c${page}`,
  type: 'function',
  function: { name: 'read', arguments: JSON.stringify({ page }) },
})

/** It reads five pages, takes cents for euros at its third step, and answers by that. */
function conversation(answer = 'It is 12900 euros.') {
  const steps = Array.from({ length: STEPS - 1 }, (_, place) => place + 1).flatMap((step) => [
    {
      role: 'assistant',
      content: step === DECISIVE ? 'So these are euros.' : null,
      tool_calls: [callOf(step)],
    },
    { role: 'tool', tool_call_id: `c${step}`, content: `Page ${step}` },
  ])
  const messages = [
    { role: 'system', content: 'You read bills.' },
    { role: 'user', content: 'What is the total?' },
    ...steps,
    { role: 'assistant', content: answer },
  ]
  const read = { name: 'read', description: 'Reads a page.', parameters: { type: 'object' } }
  return { messages, tools: [{ type: 'function', function: read }] }
}

/** The model of that conversation. It makes the mistake once in `oneIn` times. */
function reader({ oneIn = 4, pageIfRight = DECISIVE } = {}) {
  let guesses = 0

  return (response, { messages, tools }) => {
    if (!tools) return say(response, '<result>A made-up page</result>')

    const replies = messages.filter(({ role }) => role === 'assistant')
    const step = replies.length + 1
    const isMisled = replies.some(({ content }) => content?.includes('are euros'))
    if (step === STEPS) return say(response, `It is ${isMisled ? 12900 : 129} euros.`)

    const unit = step === DECISIVE && (++guesses % oneIn === 0 ? 'euros' : 'cents')
    const call = { index: 0, ...callOf(unit === 'cents' ? pageIfRight : step) }
    const content = unit ? `So these are ${unit}.` : undefined
    stream(response).end(delta({ content, tool_calls: [call] }) + DONE)
  }
}

function fileWith(content, name = 'log.json') {
  const path = join(newFolder(), name)
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content))
  return path
}

const converted = async (path, format) =>
  fileWith((await stepwell('convert', path, '--to', format)).stdout)

async function connect(handle = reader()) {
  const server = await model(handle)
  return { ...server, flags: ['--base-url', server.baseUrl, '--model', 'm'] }
}

describe('an answer', () => {
  test('names the step of our own log, what happened in it, and the counts on both sides', async () => {
    const noLargeRefund = {
      type: 'not-trajectory:tool-args-match',
      value: { name: 'refund', args: { euros: 12900 } },
    }
    const { code, stdout, stderr } = await bisect([EXAMPLE, noLargeRefund])

    expect(stdout).toMatch(/^Step 4 is the decisive step\.\n {2}It called: add_note .*12,900/)
    expect(stdout.match(/\d+ of \d+ reruns failed/g)).toHaveLength(2)
    expect(stderr).toMatch(/The run fails: .*\nModel: Demo model \(scripted\)\n.*rerun/)
    expect(code).toBe(0)
  })

  test.each(['a message list', 'otlp', 'jsonl'])('is found in %s', async (format) => {
    const { flags, requests } = await connect()
    const list = fileWith(conversation())
    const log = format === 'a message list' ? list : await converted(list, format)

    const { code, stdout } = await bisect([log, IS_129, '--json', ...flags])
    const found = JSON.parse(stdout)
    const asked = requests.map(({ body }) => JSON.parse(body))

    expect(found).toMatchObject({ verdict: 'step', step: DECISIVE })
    expect(found.after.fails).toBe(found.after.runs)
    expect(found.runs).toBe(asked.filter(({ messages }) => messages.length === 2 * STEPS).length)
    expect(requests[0].headers.authorization).toBe(`Bearer ${KEY}`)
    expect(code).toBe(0)
  })

  test("is found on a server of another format than the log's", async () => {
    const { flags, requests } = await connect((response) => say(response, 'No idea.'))
    const record = (type, parentUuid, message) =>
      JSON.stringify({
        type,
        uuid: type,
        parentUuid,
        sessionId: 's',
        message: { role: type, ...message },
      })
    const reply = {
      id: 'msg_1',
      model: 'claude-sonnet-4-5',
      content: [{ type: 'text', text: 'No.' }],
    }
    const lines = [
      record('user', null, { content: 'The total?' }),
      record('assistant', 'user', reply),
    ]

    const { code } = await bisect([fileWith(lines.join('\n'), 'log.jsonl'), IS_129, ...flags])
    expect([code, requests[0].url]).toEqual([0, '/v1/chat/completions'])
  })

  test('is found in a log that ends on a tool result', async () => {
    const { flags } = await connect()
    const { messages, tools } = conversation()
    const log = fileWith({ messages: messages.slice(0, -1), tools })

    const { stdout } = await bisect([log, IS_129, '--json', ...flags])
    expect(JSON.parse(stdout)).toMatchObject({ verdict: 'step', step: DECISIVE })
  })

  test('is "always" if the agent fails from the start', async () => {
    const { flags } = await connect((response) => say(response, 'No idea.'))
    const { code, stdout } = await bisect([fileWith(conversation()), IS_129, '--json', ...flags])

    expect(JSON.parse(stdout)).toMatchObject({ verdict: 'always' })
    expect(JSON.parse(stdout)).not.toHaveProperty('step')
    expect(code).toBe(0)
  })

  test('is "passes" for a log that meets the assertions, with no connection', async () => {
    const log = fileWith(conversation('It is 129 euros.'))
    const { code, stdout } = await bisect([log, '--assert', 'contains: 129 euros', '--json'])

    expect(JSON.parse(stdout)).toMatchObject({ verdict: 'passes', runs: 0 })
    expect(code).toBe(0)
  })

  test('needs --session where a file has several', async () => {
    const { flags } = await connect()
    const both = [conversation('It is 129 euros.'), conversation()]
    const log = fileWith(both.map((one) => JSON.stringify(one)).join('\n'), 'log.jsonl')

    const asked = await bisect([log, IS_129])
    const ids = Array.from(asked.stderr.matchAll(/^ {2}(\S+) /gm), ([, id]) => id)
    const verdicts = []
    for (const id of ids) {
      const { stdout } = await bisect([log, IS_129, '--session', id, '--json', ...flags])
      verdicts.push(JSON.parse(stdout).verdict)
    }

    expect(asked.code).toBe(2)
    expect(verdicts).toEqual(['passes', 'step'])
  })

  test('--step grades the turn that has that step', async () => {
    const { messages, tools } = conversation('It is 129 euros.')
    const later = [
      { role: 'user', content: 'Thanks.' },
      { role: 'assistant', content: 'Goodbye.' },
    ]
    const log = fileWith({ messages: [...messages, ...later], tools })

    expect((await bisect([log, IS_129, '--step', '2'])).stdout).toContain('meets the assertions')
    expect((await bisect([log, IS_129])).stderr).toContain('the output is "Goodbye."')
  })
})

describe('a search is unsure, and exits with 1,', () => {
  const search = async (handle, ...more) => {
    const { flags } = await connect(handle)
    const ending = await bisect([fileWith(conversation()), IS_129, '--json', ...flags, ...more])
    return { ...JSON.parse(ending.stdout), code: ending.code }
  }
  const unsure = { verdict: 'unsure', code: 1 }

  test('at --max-runs', async () => {
    expect(await search(reader(), '--max-runs', '5')).toMatchObject({ ...unsure, runs: 5 })
  })

  test('at the cap', async () => {
    const usage = { prompt_tokens: 90, completion_tokens: 10 }
    const counted = (response) =>
      stream(response).end(
        `${delta({ content: 'No.' })}data: ${JSON.stringify({ choices: [], usage })}\n\n${DONE}`,
      )
    const found = await search(counted, '--cap-tokens', '300', '--concurrency', '1')

    expect(found).toMatchObject({ ...unsure, runs: 3, tokens: 300 })
    expect(found.message).toContain('cap of 300 tokens')
  })

  test('at a cap that no rerun fits in, of which it warns, with what was spent', async () => {
    const { code, stdout, stderr } = await bisect([
      ...[EXAMPLE, '--assert', 'not-contains: 12,900'],
      ...['--cap-tokens', '100'],
    ])

    expect(stderr).toContain('likely to reach its cap')
    expect(stdout).toMatch(
      /Allow more with --cap-cost or --cap-tokens\.\n\n0 reruns, [1-9][\d.]*k? tokens/,
    )
    expect(code).toBe(1)
  })

  test('if the server refuses, and says why', async () => {
    const found = await search((response) =>
      refuse(response, 401, { error: { message: 'Wrong key' } }),
    )
    expect(found).toMatchObject(unsure)
    expect(found.message).toContain('Wrong key')
  })

  test('if reruns make calls that the log has no result for, or only one side has simulated ones', async () => {
    const straying = () => reader({ pageIfRight: 99 })

    expect(await search(straying())).toMatchObject({
      ...unsure,
      doubt: { kind: 'missing-results', tools: ['read'] },
    })

    const simulated = await search(straying(), '--simulate')
    expect(simulated).toMatchObject({
      ...unsure,
      doubt: { kind: 'simulated' },
      range: [DECISIVE, DECISIVE],
    })
    expect(simulated.simulatedRuns).toBeGreaterThan(0)
  })

  test('after Ctrl+C, with what it has found and a whole file', async () => {
    const answer = reader()
    const { flags } = await connect((response, body, number) =>
      number === 20 ? started.child.kill('SIGINT') : answer(response, body),
    )
    const out = join(newFolder(), 'found.json')
    const more = ['--json', '--concurrency', '1', '--out', out]
    const started = startBisect([fileWith(conversation()), IS_129, ...flags, ...more])

    const { code, stdout } = await started.ended
    const found = JSON.parse(stdout)

    expect({ ...found, code }).toMatchObject({ ...unsure, stopped: 'Stopped by SIGINT.' })
    expect(found.runs).toBeGreaterThan(2)
    expect(JSON.parse(readFileSync(out, 'utf8')).runs).toHaveLength(found.runs + 1)
  })
})

test('a tool that can change things needs --yes, and a refusal leaves --out as it was', async () => {
  const shop = await model((response) => response.end('Paid.'))
  const { flags } = await connect((response, { messages }) => {
    const pay = { name: 'pay', arguments: JSON.stringify({ ref: shop.requests.length }) }
    if (messages.length > 2) return say(response, 'Done.')
    stream(response).end(delta({ tool_calls: [{ index: 0, id: 'c', function: pay }] }) + DONE)
  })
  const pay = { kind: 'http', name: 'pay', method: 'POST', url: `${shop.origin}/pay` }
  const agent = fileWith({ system: 'Pay.', tools: [pay] })
  const [log, out] = [fileWith('', 'run.jsonl'), fileWith('earlier')]
  await stepwell('run', agent, '--prompt', 'Go', '--yes', '--out', log, ...flags)

  const refused = await bisect([log, IS_129, '--out', out])
  expect(refused.stderr).toMatch(/rerun.*\n.*may call pay.*--yes.*--simulate/)
  expect([refused.code, readFileSync(out, 'utf8')]).toEqual([2, 'earlier'])

  await bisect([log, IS_129, '--simulate'])
  await bisect([log, IS_129, '--simulate', '--yes'])
  expect(shop.requests).toHaveLength(1)

  await bisect([log, IS_129, '--yes'])
  expect(shop.requests.length).toBeGreaterThan(1)
})

test('a key in the log is neither sent in a message nor written', async () => {
  const { flags, requests } = await connect()
  const log = fileWith(JSON.stringify(conversation()).replace('Page 1', `Page 1 ${KEY}`))
  const out = join(newFolder(), 'found.json')

  await bisect([log, IS_129, '--max-runs', '4', '--out', out, ...flags])

  for (const text of [requests.map(({ body }) => body).join(), readFileSync(out, 'utf8')]) {
    expect(text).toContain('Page 1 [key]')
    expect(text).not.toContain(KEY)
  }
})

test("a key in a session's title is neither listed nor written", async () => {
  const { flags } = await connect()
  const asked = (answer) => JSON.stringify(conversation(answer)).replace('What is', `${KEY} is`)
  const out = join(newFolder(), 'found.json')

  const listed = await bisect([fileWith(`${asked('A')}\n${asked('B')}`, 'log.jsonl'), IS_129])
  await bisect([fileWith(asked('A')), IS_129, '--max-runs', '1', '--out', out, ...flags])

  for (const text of [listed.stderr, readFileSync(out, 'utf8')]) {
    expect(text).toContain('[key] is the total?')
    expect(text).not.toContain(KEY)
  }
})

test('a key that a reply streamed in pieces is not written', async () => {
  const pieces = ['another-key-', 'of-the-users']
  const { flags } = await connect((response) =>
    stream(response).end(pieces.map((content) => delta({ content })).join('') + DONE),
  )
  const [log, out] = [fileWith('', 'run.jsonl'), fileWith('')]
  await stepwell('run', '--prompt', 'Go', '--out', log, ...flags)

  const env = { STEPWELL_API_KEY: pieces.join('') }
  await bisect([log, '--assert', 'contains: [key]', '--out', out], { env })

  expect(readFileSync(log, 'utf8')).toContain(`"${pieces[1]}"`)
  expect(readFileSync(out, 'utf8')).not.toContain(pieces[1])
})

test.each([
  [[EXAMPLE], "required option '--assert"],
  [[EXAMPLE, '--assert', '{"type": '], 'not valid JSON'],
  [[EXAMPLE, '--assert', 'Tuesday'], 'names no type of assertion'],
  [[EXAMPLE, { type: 'includes' }], '"includes" is no assertion'],
  [[EXAMPLE, { type: 'contains' }], 'It needs a value'],
  [[EXAMPLE, { type: 'trajectory:tool-used', value: 'refnud' }], 'tool "refnud"'],
  [[EXAMPLE, { type: 'javascript', value: 'output.(' }], 'output.('],
  [[EXAMPLE, IS_129, '--max-runs', '0'], 'whole number from 1'],
  [[EXAMPLE, IS_129, '--concurrency', '65'], 'from 1 to 64'],
  [[EXAMPLE, IS_129, '--cap-cost', 'little'], 'US dollars'],
  [[EXAMPLE, IS_129, '--step', '8'], 'There is no step 8'],
  [[EXAMPLE, IS_129, '--session', 'x'], 'has no session x'],
  [[EXAMPLE, IS_129, '--reset', 'true'], 'there is none'],
  [[EXAMPLE, IS_129, '--out', EXAMPLE], 'would overwrite the input'],
  [[EXAMPLE, IS_129, '--yes', 'other.jsonl'], 'Unexpected "other.jsonl"'],
  [[EXAMPLE, IS_129, '--simulate', '--', 'node'], 'runs its own tools'],
  [[EXAMPLE, IS_129, '--reset', 'true', '--concurrency', '2', '--', 'node'], 'concurrency of 1'],
  [['missing.jsonl', IS_129], 'missing.jsonl'],
  [[fileWith('Dear diary'), IS_129], 'log.json'],
  [[fileWith([{ role: 'user', content: 'Hello' }]), IS_129], 'no reply'],
  [[fileWith(conversation()), IS_129], '--base-url and --model'],
  [[fileWith(conversation()), '--assert', 'llm-rubric: Is right'], 'needs a judge'],
  [[EXAMPLE, '--assert', 'llm-rubric: Is right'], 'needs a judge'],
])('a wrong call or file exits with 2: %#', async (words, problem) => {
  const { code, stdout, stderr } = await bisect(words)

  expect(stderr).toContain(problem)
  expect([code, stdout]).toEqual([2, ''])
})
