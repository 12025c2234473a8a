// The CPU time and peak memory of a Node process, with all its threads.

import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'

export const COMMAND = fileURLToPath(new URL('../js/dist/command/main.js', import.meta.url))

export interface Usage {
  seconds: number
  megabytes: number
}

/** It writes its use to a pipe of its own as it ends, also when it is told to. */
const METER = `import { writeSync } from 'node:fs'
process.on('SIGTERM', () => process.exit())
process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())))`

export function startMetered(parameters: string[], home: string): { child: ChildProcess; usage: Promise<Usage> } {
  const child = spawn(
    process.execPath,
    ['--import', `data:text/javascript,${encodeURIComponent(METER)}`, ...parameters],
    {
      env: { PATH: process.env.PATH, HOME: home, LANG: 'en_US.UTF-8' },
      stdio: ['ignore', 'pipe', 'inherit', 'pipe'],
    },
  )
  const read = async (): Promise<Usage> => {
    const [json, [status]] = await Promise.all([text(child.stdio[3] as Readable), once(child, 'exit')])
    if (status !== 0) throw new Error(`${parameters.join(' ')} ended with status ${status}.`)
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(json) as NodeJS.ResourceUsage
    return { seconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: (maxRSS * 1024) / 1e6 }
  }
  return { child, usage: read() }
}

/** Runs it to its end. */
export async function metered(parameters: string[], home: string): Promise<Usage & { output: string }> {
  const { child, usage } = startMetered(parameters, home)
  const [output, used] = await Promise.all([text(child.stdout as Readable), usage])
  return { ...used, output }
}
