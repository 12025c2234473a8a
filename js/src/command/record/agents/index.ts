// The agents that `record` knows, by the names of their commands.

import { parse } from 'node:path'
import type { Agent } from './agent.js'
import { claudeCode } from './claude-code.js'
import { codex } from './codex.js'
import { geminiCli } from './gemini-cli.js'
import { openCode } from './opencode.js'

const AGENTS = new Map<string, Agent>([
  ['claude', claudeCode],
  ['codex', codex],
  ['gemini', geminiCli],
  ['opencode', openCode],
  ['pi', { folderVariables: ['PI_'] }],
  ['copilot', { folderVariables: ['COPILOT_'] }],
  ['dsh', { folderVariables: ['DSH_'] }],
])

export function agentOf(program: string): Agent | undefined {
  return AGENTS.get(parse(program).name)
}
