import type { Call, Scenario } from '../../harness/scenario.js'

const bash = (name: string, rest: string, more = {}): Call => ({
  tool: 'bash',
  input: { command: `./work ${name} ${rest}`, ...more },
  does: name,
})
const DONE = { text: 'All done.' }

export const scenarios: Scenario[] = [
  {
    name: 'parallel',
    prompt: 'Run three checks at once.',
    replies: [
      {
        calls: [bash('slow', '900'), bash('quick', '50 3'), bash('longest', '1300')],
      },
      DONE,
    ],
  },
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
  {
    name: 'failed-request',
    prompt: 'Build it, though the model fails.',
    replies: [{ status: 500, waitMs: 400 }, { calls: [bash('build', '400')] }, { status: 400, waitMs: 400 }],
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
