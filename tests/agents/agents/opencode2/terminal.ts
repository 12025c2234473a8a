// OpenCode 2 at a terminal, read from `opencode session export`.

import { playAtTerminal } from '../../harness/person.js'
import type { Agent, Protocol, Terminal } from '../../harness/scenario.js'
import { approval, compactionAndResume, interrupt, refusal } from '../terminal-scenarios.js'
import { keepExports, openCode2 } from './index.js'
import { command, variables } from './program.js'
import { shell } from './scenarios.js'
import { killService, startService, untilConnected } from './service.js'

const terminal: Terminal = {
  launch: (stage, resume) => ({
    command: command(),
    parameters: resume ? ['--continue'] : [],
    variables: variables(stage),
  }),
  ready: /ctrl\+p commands/,
  busy: /esc (again to )?interrupt/,
  approval: { question: /Permission required/, keys: { given: 'Enter', refused: 'Escape' } },
  confirmsInterrupt: /esc again/,
  compaction: { command: '/compact', done: /The build passed/ },
  quit: '/exit',
}

/** OpenCode 2 refuses a summary that has none of the headings that it asked for. */
const protocol: Protocol = {
  ...openCode2.protocol,

  events(answer, ...request) {
    const text = answer.text.replace(/^<summary>(.*)<\/summary>$/, '## Objective\n$1')
    return openCode2.protocol.events({ ...answer, text }, ...request)
  },
}

export const openCode2Terminal: Agent = {
  ...openCode2,
  name: 'opencode2-terminal',
  protocol,
  scenarios: [approval(shell), refusal(shell, []), interrupt(shell), compactionAndResume(shell)],
  logsAtTerminal: { approvalTime: false, compactionTime: false, compactionTokens: true, interruptedCallEnd: true },

  async run(stage) {
    try {
      startService(stage)
      await untilConnected(stage)
      await playAtTerminal(stage, terminal)
      // Its last words say how to resume the session.
      await keepExports(stage)
    } finally {
      killService(stage)
    }
  },
}
