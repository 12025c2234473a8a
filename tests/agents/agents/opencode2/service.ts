// The service that does OpenCode 2's work. It outlives the command that starts it, in a process group of its own.

import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { kill, type Stage } from '../../harness/stage.js'
import { command, print, variables } from './program.js'

const REGISTRATION = '.local/state/opencode/service.json'
const LIMIT_MS = 30_000
/** The service offers a server's tools 100 ms after it has connected, and gives no sign of that. */
const TOOLS_RELOAD_MS = 750

/** `stage.until` ends with the command, and the service works on after that. */
async function until(what: string, condition: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + LIMIT_MS
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`OpenCode's service did not ${what} in time.`)
    await setTimeout(50)
  }
}

export function startService(stage: Stage): void {
  stage.print(command(), ['service', 'start'], variables(stage))
}

/** Waits for the service's MCP servers. A request made before they connect lacks their tools. */
export async function untilConnected(stage: Stage): Promise<void> {
  await until('connect to the tools', async () => {
    const servers = await print(stage, 'mcp', 'list')
    return servers
      .trim()
      .split('\n')
      .every(line => line.endsWith(' connected'))
  })
  await setTimeout(TOOLS_RELOAD_MS)
}

/** Waits until the prompt has had all its replies, and the service has logged the end of every turn. */
export async function untilAnswered(stage: Stage, prompt: string): Promise<void> {
  // The model is asked first, since a command would take the processor from a service that is stamping its work.
  await until('finish the script', () => stage.model.answered(prompt))
  await until('come to rest', async () => {
    const active = await print(stage, 'api', 'GET', '/api/session/active')
    return !active.includes('ses_')
  })
}

/** Kills the service by the id that it registered, if there is one. */
export function killService({ home }: Stage): void {
  const file = join(home, REGISTRATION)
  if (!existsSync(file)) return
  const { pid } = JSON.parse(readFileSync(file, 'utf8')) as { pid: number }
  // Without the file, a second call cannot kill a process that has since been given the id.
  rmSync(file)
  kill(-pid)
}
