// Claude Code at a terminal.

import { playAtTerminal } from '../../harness/person.js'
import type { Agent, Terminal } from '../../harness/scenario.js'
import { approval, asksApproval, compactionAndResume, interrupt, refusal } from '../terminal-scenarios.js'
import { claudeCode, command, variables } from './index.js'
import { bash } from './scenarios.js'

const terminal: Terminal = {
  launch(stage, resume) {
    // The answers to the questions of a first start.
    const answers = {
      hasCompletedOnboarding: true,
      hasSeenAutoDefaultNudge: true,
      customApiKeyResponses: { approved: [variables(stage).ANTHROPIC_API_KEY] },
      projects: { [stage.project]: { hasTrustDialogAccepted: true } },
    }
    stage.write('.claude.json', JSON.stringify(answers))
    const permissions = { defaultMode: 'default', allow: asksApproval(stage.scenario) ? [] : ['Bash'] }
    stage.write('.claude/settings.json', JSON.stringify({ permissions, promptSuggestionEnabled: false }))
    return { command: command(), parameters: resume ? ['--continue'] : [], variables: variables(stage) }
  },
  ready: /for shortcuts/,
  busy: /esc to interrupt/,
  approval: { question: /Do you want to proceed/, keys: { given: 'Enter', refused: 'Escape' } },
  compaction: { command: '/compact', done: /Compacted/ },
  quit: '/exit',
}

export const claudeCodeTerminal: Agent = {
  ...claudeCode,
  name: 'claude-code-terminal',
  scenarios: [approval(bash), refusal(bash, []), interrupt(bash), compactionAndResume(bash)],
  logsAtTerminal: { approvalTime: false, compactionTime: true, compactionTokens: false, interruptedCallEnd: true },
  run: stage => playAtTerminal(stage, terminal),
}
