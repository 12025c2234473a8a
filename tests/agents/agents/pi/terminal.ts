// pi at a terminal.

import { playAtTerminal } from '../../harness/person.js'
import type { Agent, Terminal } from '../../harness/scenario.js'
import { DONE } from '../common-scenarios.js'
import { approval, asksApproval, compactionAndResume, interrupt, refusal } from '../terminal-scenarios.js'
import { command, pi, variables, writeModels } from './index.js'
import { bash } from './scenarios.js'

/** pi has no approvals of its own. People add them with an extension such as this. */
const ASK_FIRST = `export default function (pi) {
  pi.on('tool_call', async (call, { ui }) => {
    const allowed = await ui.confirm('Allow this call?', call.toolName)
    return allowed ? undefined : { block: true, reason: 'The person refused.' }
  })
}
`

const terminal: Terminal = {
  launch(stage, resume) {
    writeModels(stage)
    // By default it finds nothing to compact in so short a session.
    stage.write('.pi/agent/settings.json', JSON.stringify({ compaction: { keepRecentTokens: 1 } }))
    if (asksApproval(stage.scenario)) stage.write('.pi/agent/extensions/ask-first.js', ASK_FIRST)
    return {
      command: command(),
      parameters: ['--model', 'mock/scripted', ...(resume ? ['--continue'] : [])],
      variables: variables(),
    }
  },
  ready: /scripted/,
  busy: /Working|Compacting/,
  approval: { question: /Allow this call/, keys: { given: 'Enter', refused: 'Escape' } },
  compaction: { command: '/compact', done: /Compacted from/ },
  quit: '/quit',
}

export const piTerminal: Agent = {
  ...pi,
  name: 'pi-terminal',
  scenarios: [approval(bash), refusal(bash, [DONE]), interrupt(bash), compactionAndResume(bash)],
  logsAtTerminal: {
    approvalTime: false,
    compactionTime: false,
    compactionTokens: true,
    interruptedCallEnd: true,
    unsentRequest: true,
  },
  run: stage => playAtTerminal(stage, terminal),
}
