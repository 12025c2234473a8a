import type { Call, Scenario } from '../../harness/scenario.js'
import { DONE, failedRequest, parallelCommands } from '../common-scenarios.js'

const shell = (name: string, rest: string, more = {}) => ({
  tool: 'bash',
  input: { command: `./work ${name} ${rest}`, description: name, ...more },
})
export const bash = (name: string, rest: string): Call => ({
  ...shell(name, rest),
  does: name,
})

const SURVEY = 'Survey the parser.'
const task = (mode: string) => ({
  tool: 'task',
  input: {
    name: 'survey',
    description: 'Survey',
    agent_type: 'general-purpose',
    prompt: SURVEY,
    mode,
  },
})
const subagents = {
  survey: {
    prompt: SURVEY,
    replies: [{ calls: [bash('scan', '1200')] }, { text: 'The parser is sound.' }],
  },
}

export const scenarios: Scenario[] = [
  parallelCommands(bash),
  failedRequest(bash),
  {
    name: 'subagent-foreground',
    prompt: 'Ask an agent.',
    replies: [{ calls: [{ ...task('sync'), runs: ['survey'] }] }, DONE],
    subagents,
  },
  {
    name: 'subagent-background',
    prompt: 'Ask an agent, and build meanwhile.',
    replies: [{ calls: [{ ...task('background'), launches: 'survey' }] }, { calls: [bash('build', '4000')] }, DONE],
    subagents,
  },
  {
    name: 'background-job',
    prompt: 'Start the tests, and build meanwhile.',
    replies: [
      {
        calls: [{ ...shell('tests', '2000 4', { mode: 'async' }), launches: 'tests' }],
      },
      { calls: [bash('build', '3000')] },
      DONE,
    ],
  },
  {
    name: 'kill-and-resume',
    prompt: 'Build it, then deploy it.',
    replies: [{ calls: [bash('build', '400')] }, { calls: [bash('deploy', '20000')] }],
    resume: {
      killDuring: 'deploy',
      prompt: 'Carry on.',
      replies: [{ calls: [bash('verify', '300')] }, DONE],
    },
  },
]
