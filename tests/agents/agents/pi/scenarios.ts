import type { Call, Scenario } from '../../harness/scenario.js'
import { DONE, failedRequest, parallelCommands } from '../common-scenarios.js'

export const bash = (name: string, rest: string, more = {}): Call => ({
  tool: 'bash',
  input: { command: `./work ${name} ${rest}`, ...more },
  does: name,
})

export const scenarios: Scenario[] = [
  parallelCommands(bash),
  {
    name: 'timeout',
    prompt: 'Run the command that hangs.',
    replies: [
      {
        calls: [{ ...bash('hang', '20000', { timeout: 2 }), timeoutMs: 2000 }],
      },
      DONE,
    ],
  },
  failedRequest(bash),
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
