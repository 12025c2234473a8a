// What a person does at any agent's terminal.

import type { Call, Reply, Scenario } from '../harness/scenario.js'
import { DONE } from './common-scenarios.js'

/** Calls `harness/work`. `workArguments` is `MILLISECONDS [EXIT CODE] [LINES OF OUTPUT]`. */
type Bash = (name: string, workArguments: string) => Call

export const approval = (bash: Bash): Scenario => ({
  name: 'approval',
  prompt: 'Build it, once allowed.',
  replies: [{ calls: [{ ...bash('build', '400'), approval: 'given' }] }, DONE],
})

/** Some agents tell the model of a refusal, and need its `replies`. The others end the turn. */
export function refusal(bash: Bash, replies: Reply[]): Scenario {
  const { tool, input } = bash('deploy', '400')
  return {
    name: 'refusal',
    prompt: 'Deploy it, if allowed.',
    replies: [{ calls: [{ tool, input, approval: 'refused' }] }, ...replies],
  }
}

export const interrupt = (bash: Bash): Scenario => ({
  name: 'interrupt',
  prompt: 'Build it, then crawl the site.',
  replies: [{ calls: [bash('build', '400')] }, { calls: [{ ...bash('crawl', '20000'), interrupted: 'crawl' }] }],
})

export const compactionAndResume = (bash: Bash): Scenario => ({
  name: 'compaction-and-resume',
  prompt: 'Build it.',
  replies: [{ calls: [bash('build', '400')] }, { text: 'It is built.' }],
  laterTurns: [
    {
      after: 'compaction',
      prompt: 'Now test it.',
      replies: [{ calls: [bash('tests', '400 3')] }, { text: 'The tests failed.' }],
    },
    { after: 'resume', prompt: 'Carry on.', replies: [{ calls: [bash('verify', '400')] }, DONE] },
  ],
})

/** Whether the agent must be set to ask before it runs a call. */
export const asksApproval = ({ replies }: Scenario): boolean =>
  replies.some(reply => reply.calls?.some(call => call.approval))
