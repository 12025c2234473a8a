// The runs that fill the databases. Each leaves two sessions: its own and a subagent's.

import { DONE } from '../agents/common-scenarios.js'
import { openCode } from '../agents/opencode/index.js'
import { bash } from '../agents/opencode/scenarios.js'
import { openCode2 } from '../agents/opencode2/index.js'
import { program, shell, subagent } from '../agents/opencode2/scenarios.js'
import type { Agent, Call, Scenario } from '../harness/scenario.js'

export interface Fixture {
  folder: string
  agent: Agent
  scenario: Scenario
  /** The tables that keep their rows. The others are emptied, since they may hold prompts, events or credentials. */
  keptTables: string[]
}

const SURVEY = 'Survey the parser.'

const CHECKS = `return await Promise.all([
  tools.lab.nap({ name: "lint", ms: 300 }),
  tools.lab.nap({ name: "types", ms: 60 }),
]);`

const surveyAndTest = (calls: Call[], scan: Call): Scenario => ({
  name: 'database',
  prompt: 'Have the parser surveyed, then run the tests.',
  replies: [...calls.map(call => ({ calls: [call] })), DONE],
  subagents: { survey: { prompt: SURVEY, replies: [{ calls: [scan] }, { text: 'The parser is sound.' }] } },
})

const task: Call = { tool: 'task', input: { description: 'Survey', prompt: SURVEY, subagent_type: 'general' } }
const SHARED_TABLES = ['migration', 'project', 'event_sequence']

export const fixtures: Fixture[] = [
  {
    folder: 'opencode1',
    agent: openCode,
    scenario: surveyAndTest([task, bash('tests', '300 3')], bash('scan', '400')),
    keptTables: [...SHARED_TABLES, 'session', 'message', 'part'],
  },
  {
    folder: 'opencode2',
    agent: openCode2,
    scenario: surveyAndTest(
      [subagent('Survey', SURVEY), program(['lint', 'types'], CHECKS), shell('tests', '300 3')],
      shell('scan', '400'),
    ),
    keptTables: [...SHARED_TABLES, 'session_v2', 'session_message', 'session_part'],
  },
]
