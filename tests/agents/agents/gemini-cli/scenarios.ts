import type { Call, Scenario } from '../../harness/scenario.js'

export const shell = (name: string, rest: string): Call => ({
  tool: 'run_shell_command',
  input: { command: `./work ${name} ${rest}` },
  does: name,
})

const SURVEY = 'Survey the parser.'
const DONE = { text: 'All done.' }

export const scenarios: Scenario[] = [
  {
    name: 'parallel',
    prompt: 'Build and lint at once, then run the tests.',
    replies: [{ calls: [shell('build', '900'), shell('lint', '50')] }, { calls: [shell('tests', '300 3')] }, DONE],
  },
  {
    name: 'failed-request',
    prompt: 'Build it, though the model fails once.',
    replies: [{ status: 500, waitMs: 400 }, { calls: [shell('build', '200')] }, DONE],
  },
  {
    name: 'subagent',
    prompt: 'Ask an agent, and wait for it.',
    replies: [
      { calls: [{ tool: 'invoke_agent', input: { agent_name: 'generalist', prompt: SURVEY }, runs: ['survey'] }] },
      DONE,
    ],
    subagents: {
      survey: {
        prompt: SURVEY,
        replies: [
          { calls: [shell('scan', '600')] },
          { calls: [{ tool: 'complete_task', input: { result: { response: 'The parser is sound.' } } }] },
        ],
      },
    },
  },
  {
    name: 'kill-and-resume',
    prompt: 'Build it, then deploy it.',
    replies: [{ calls: [shell('build', '200')] }, { calls: [shell('deploy', '20000')] }],
    resume: { killDuring: 'deploy', prompt: 'Carry on.', replies: [{ calls: [shell('verify', '300')] }, DONE] },
  },
]
