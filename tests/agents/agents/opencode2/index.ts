import type { Agent } from '../../harness/scenario.js'
import { openCode, openCodeRun } from '../opencode/index.js'

export const openCode2: Agent = { ...openCode, name: 'opencode2', scenarios: [] }

export const openCode2Run: Agent = { ...openCodeRun, name: 'opencode2-run', scenarios: [] }
