// Copilot CLI at a terminal.

import { playAtTerminal } from '../../harness/person.js'
import type { Agent, Scenario, Terminal } from '../../harness/scenario.js'
import { approval, asksApproval, compactionAndResume, interrupt, refusal } from '../terminal-scenarios.js'
import { command, copilotCli, MODEL, variables } from './index.js'
import { bash } from './scenarios.js'

const terminal: Terminal = {
  launch(stage, resume) {
    const { hookMs } = stage.scenario
    if (!resume)
      stage.write('.copilot/config.json', JSON.stringify({ trustedFolders: [stage.project], banner: 'never' }))
    if (hookMs) {
      const hooks = { postToolUse: [{ type: 'command', bash: `./work hook ${hookMs}` }] }
      stage.write('.copilot/hooks/lab.json', JSON.stringify({ version: 1, hooks }))
    }
    const allowed = asksApproval(stage.scenario) ? [] : ['--allow-all-tools']
    return {
      command: command(),
      parameters: ['--model', MODEL, ...allowed, ...(resume ? ['--continue'] : [])],
      variables: variables(stage),
    }
  },
  ready: /\/ commands/,
  busy: /Working|Loading/,
  approval: { question: /Do you want to run/, keys: { given: 'Enter', refused: 'Escape' } },
  confirmsInterrupt: /esc again/,
  compaction: { command: '/compact', done: /Compaction completed/ },
  quit: '/exit',
}

/** At a terminal a session's first command begins 130 to 180 ms into its call, which uses up the tolerance. So that one does no timed work. */
function afterShellStart(scenario: Scenario): Scenario {
  const first = { tool: 'bash', input: { command: 'true', description: 'start' } }
  return { ...scenario, replies: [{ calls: [first] }, ...scenario.replies] }
}

export const copilotCliTerminal: Agent = {
  ...copilotCli,
  name: 'copilot-cli-terminal',
  scenarios: [
    { ...approval(bash), hookMs: 600 },
    refusal(bash, []),
    afterShellStart(interrupt(bash)),
    afterShellStart(compactionAndResume(bash)),
  ],
  logsAtTerminal: { approvalTime: true, compactionTime: true, compactionTokens: true, interruptedCallEnd: false },
  run: stage => playAtTerminal(stage, terminal),
}
