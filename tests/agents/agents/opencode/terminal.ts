// OpenCode at a terminal, read from `opencode export`.

import { playAtTerminal } from '../../harness/person.js'
import type { Agent, Terminal } from '../../harness/scenario.js'
import { ROOT } from '../../truth.js'
import { approval, asksApproval, compactionAndResume, interrupt, refusal } from '../terminal-scenarios.js'
import { command, exportSession, openCode, variables } from './index.js'
import { bash } from './scenarios.js'

const terminal: Terminal = {
  launch(stage, resume) {
    const permission = asksApproval(stage.scenario) ? { bash: 'ask' } : 'allow'
    return { command: command(), parameters: resume ? ['--continue'] : [], variables: variables(stage, permission) }
  },
  ready: /ctrl\+p commands/,
  busy: /esc (again to )?interrupt/,
  approval: { question: /Permission required/, keys: { given: 'Enter', refused: 'Escape' } },
  confirmsInterrupt: /esc again/,
  compaction: { command: '/compact', done: /The build passed/ },
  quit: '/exit',
}

export const openCodeTerminal: Agent = {
  ...openCode,
  name: 'opencode-terminal',
  scenarios: [approval(bash), refusal(bash, []), interrupt(bash), compactionAndResume(bash)],
  logsAtTerminal: {
    approvalTime: false,
    compactionTime: true,
    compactionTokens: true,
    interruptedCallEnd: true,
    losesInterruptedTokens: true,
  },

  async run(stage) {
    await playAtTerminal(stage, terminal)
    // Its last words say how to resume the session.
    const id = /ses_\w+/.exec(stage.output)?.[0]
    if (!id) throw new Error(`OpenCode named no session. It showed:\n${stage.output}`)
    exportSession(stage, id, ROOT)
  },
}
