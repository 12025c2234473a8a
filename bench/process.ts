// The CPU time and peak memory of a Node process, with all its threads.

import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { BYTES_PER_MEGABYTE } from './samples.js'

export const COMMAND = fileURLToPath(new URL('../js/dist/command/main.js', import.meta.url))

export interface ProcessUsage {
  cpuSeconds: number
  peakMegabytes: number
}

interface MeteredProcess {
  child: ChildProcess
  stdout: Readable
  /** Resolves once the process has ended. */
  usage: Promise<ProcessUsage>
}

const USAGE_DESCRIPTOR = 3

/** Makes a process write its usage to a pipe of its own as it ends, even if SIGTERM ends it. */
const METER_SCRIPT = `import { writeSync } from 'node:fs'
process.on('SIGTERM', () => process.exit())
process.on('exit', () => writeSync(${USAGE_DESCRIPTOR}, JSON.stringify(process.resourceUsage())))`

async function readUsage(child: ChildProcess, parameters: string[]): Promise<ProcessUsage> {
  const usagePipe = child.stdio[USAGE_DESCRIPTOR] as Readable
  const [json, [status]] = await Promise.all([text(usagePipe), once(child, 'exit')])
  if (status !== 0) throw new Error(`${parameters.join(' ')} ended with status ${status}.`)
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(json) as NodeJS.ResourceUsage
  const cpuMicroseconds = userCPUTime + systemCPUTime
  const peakBytes = maxRSS * 1024
  return { cpuSeconds: cpuMicroseconds / 1e6, peakMegabytes: peakBytes / BYTES_PER_MEGABYTE }
}

/** All the variables that a measured program gets. */
export function environmentWithHome(home: string): NodeJS.ProcessEnv {
  return { PATH: process.env.PATH, HOME: home, LANG: 'en_US.UTF-8' }
}

export function startMetered(parameters: string[], home: string): MeteredProcess {
  const meterAddress = `data:text/javascript,${encodeURIComponent(METER_SCRIPT)}`
  const child = spawn(process.execPath, ['--import', meterAddress, ...parameters], {
    env: environmentWithHome(home),
    stdio: ['ignore', 'pipe', 'inherit', 'pipe'],
  })
  return { child, stdout: child.stdout as Readable, usage: readUsage(child, parameters) }
}

export interface FinishedProcess extends ProcessUsage {
  output: string
}

export async function runMetered(parameters: string[], home: string): Promise<FinishedProcess> {
  const running = startMetered(parameters, home)
  const [output, usage] = await Promise.all([text(running.stdout), running.usage])
  return { ...usage, output }
}
