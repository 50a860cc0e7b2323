import * as z from 'zod'
import type { SettingsForm } from '../../agent/plugin'
import { defineSettings } from '../../agent/slice'

const REPORT = `Call report_goal with "complete" once the goal is met, or with "blocked" if it cannot be.`

const GOAL = `Round {{round}} of at most {{maxRounds}}. Your goal: {{goal}}

Make as much progress as you can. ${REPORT}`

const RALPH = `Round {{round}} of at most {{maxRounds}}. Your goal: {{goal}}

You start afresh each round. Only the workspace files and this handoff carry over:
{{handoff}}

Make progress, and end with a short handoff for the next round. ${REPORT}`

export const roundsSchema = z
  .strictObject({
    maxRounds: z.int().positive().default(10),
    maxHandoffChars: z.int().positive().default(2000),
    goalPrompt: z.string().default(GOAL),
    ralphPrompt: z.string().default(RALPH),
  })
  .prefault({})

export const roundsForm: SettingsForm = {
  title: 'Rounds',
  place: 6,
  fields: [
    ['Rounds toward a goal', 'maxRounds', 'number'],
    ['Handoff, in characters', 'maxHandoffChars', 'number'],
    ['Goal prompt', 'goalPrompt', 'prompt', 'Knows {{goal}}, {{round}} and {{maxRounds}}.'],
    ['Ralph prompt', 'ralphPrompt', 'prompt', 'Also knows {{handoff}}.'],
  ],
}

export const roundsSettingsOf = defineSettings('rounds', roundsSchema)
