// The command's report on a log, as far as the check reads it.

import { execFileSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import type { Tokens } from '../truth.js'

export interface ReportedTime {
  timing: 'measured' | 'running' | 'unknown'
  durationMs: number | null
  atMost?: boolean
  atLeast?: boolean
}

export interface Row extends Partial<ReportedTime> {
  index: number
  kind: string
  text: string
  name?: string | null
  callId?: string
  inherited?: true
  isError?: boolean
  exitCode?: number
  stopped?: string | null
  background?: ReportedTime | null
}

export interface ReportedRequest extends ReportedTime {
  firstTokenMs: number | null
  failed: boolean
  tokens: Tokens | null
  usd?: number | null
  parentIndex?: number | null
}

/** What a faulty command may leave out is optional, so that the check can say so. */
export interface Report {
  rows: Row[]
  requests?: ReportedRequest[]
  children?: { parentIndex: number; sessionId: string; report: Report | null }[]
  summary: {
    outcome?: string | null
    tokens: Tokens
    tokensAtLeast?: boolean
    family?: { tokens: Tokens }
    wallMs: number | null
    wallAtLeast?: boolean
    idleMs: number | null
    time?: { person: number | null; compaction: number | null }
  }
  warnings: { message: string }[]
}

export const COMMAND =
  process.env.SUBLANE_COMMAND ?? fileURLToPath(new URL('../../../js/dist/command/main.js', import.meta.url))

export function readReport(log: string, home: string): Report {
  const json = execFileSync(process.execPath, [COMMAND, '--json', log], { env: { HOME: home }, encoding: 'utf8' })
  return JSON.parse(json)
}
