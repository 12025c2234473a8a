// The scenarios that several agents play alike, each with its own tools.

import type { Call, Scenario } from '../harness/scenario.js'

type Nap = (name: string, ms: number, lines?: number) => Call
type Bash = (name: string, rest: string) => Call

export const DONE = { text: 'All done.' }

export const parallelNaps = (nap: Nap, bash: Bash): Scenario => ({
  name: 'parallel',
  prompt: 'Take four naps at once, then run the tests.',
  replies: [
    { calls: [nap('slow', 900), nap('quick', 50), nap('brief', 100), nap('longest', 1300)] },
    { calls: [bash('build', '400'), bash('tests', '300 3')] },
    DONE,
  ],
})

/** For an agent that is given no `nap` tool. */
export const parallelCommands = (bash: Bash): Scenario => ({
  name: 'parallel',
  prompt: 'Run three checks at once.',
  replies: [{ calls: [bash('slow', '900'), bash('quick', '50 3'), bash('longest', '1300')] }, DONE],
})

export const largeResult = (nap: Nap): Scenario => ({
  name: 'large-result',
  prompt: 'List everything.',
  replies: [{ calls: [nap('slow', 900), nap('listing', 50, 4000), nap('brief', 100)] }, DONE],
})

export const failedRequest = (bash: Bash): Scenario => ({
  name: 'failed-request',
  prompt: 'Build it, though the model fails.',
  replies: [{ status: 500, waitMs: 400 }, { calls: [bash('build', '400')] }, { status: 400, waitMs: 400 }],
})
