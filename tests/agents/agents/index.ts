import type { Agent } from '../harness/scenario.ts'
import { claudeCode } from './claude-code/index.ts'
import { codex } from './codex/index.ts'

export const AGENTS: Agent[] = [claudeCode, codex]
