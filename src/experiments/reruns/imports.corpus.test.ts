import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { investigationOf } from '../../cause/investigation'
import { callsOf, textOf } from '../../log/message'
import { read } from '../../testing/importing'
import { runOnce, runOptions } from '../../testing/investigation'
import { MODEL } from '../../testing/rig'
import { contentAt } from '../../trace/span'
import { Trace } from '../../trace/trace'
import { repliesSince } from '../running/outcome'

const corpus = process.env.STEPWELL_CORPUS

const FILES = [
  'frameworks/ai-sdk.otlp.jsonl.gz',
  'frameworks/openai-agents.otlp.pb.gz',
  'frameworks/openai-agents.pairs.jsonl.gz',
  'logs/atif/nemo-exmp06.json',
  'logs/claude-code/agent_session.jsonl',
  'logs/claude-code/compaction_session.jsonl',
  'logs/claude-code/tool_call_conversation.jsonl',
  'logs/codex/rollout-tools.jsonl',
  'logs/dsh/goal-rounds.jsonl',
  'logs/dsh/hook-cc-stop-continue.jsonl',
  'logs/dsh/parallel-tool-calls.jsonl',
  'more-logs/adk-tempo.json',
  'more-logs/langfuse-export.json',
  'more-logs/opencode-export.json',
  'more-logs/swe-agent.traj',
]

/** The messages and results that the model was given, and its replies. */
function storyOf({ events }) {
  return events.flatMap(({ type, data }) =>
    ['user/message', 'assistant/message', 'tool/result'].includes(type)
      ? `${type} ${textOf((data.message ?? data).content).replace(/\s/g, '')}`
      : [],
  )
}

function scriptOf(reply) {
  const { content } = contentAt(reply, Infinity)
  const calls = callsOf(content).map((call) => [call.name, call.arguments])
  return { text: textOf(content), calls }
}

test.skipIf(!corpus).each(FILES)(
  'from any step, a model that answers as it did goes through all of %s',
  async (name) => {
    const [file] = read(readFileSync(`${corpus}/${name}`)).sessions
    const experiment = investigationOf(file, {}, [{ type: 'not-contains', value: 'no such text' }])
    const story = storyOf(experiment.start.log)
    const replies = repliesSince(new Trace(experiment.start.log), 0)

    for (const [place, { step }] of replies.entries()) {
      const script = replies.slice(place).map(scriptOf)
      const { result, log } = await runOnce(
        { ...experiment, agent: { model: MODEL }, fromStep: step },
        runOptions(() => script.shift() ?? 'The recording broke off before this.'),
      )

      expect(result.status).toBe('pass')
      expect(storyOf(log).slice(0, story.length)).toEqual(story)
    }
  },
)
