// Runs the command as it is: with the same terminal, input, output, signals and exit status.

import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, openSync } from 'node:fs'
import { constants } from 'node:os'
import { causeOf, codeOf } from '../errors.js'
import { warn } from '../terminal.js'
import type { Launch } from './agents/agent.js'

/** A terminal sends these to the command too, and some agents quit at a second Ctrl+C. */
const KEYBOARD_SIGNALS: NodeJS.Signals[] = ['SIGINT', 'SIGQUIT']
const SIGNALS: NodeJS.Signals[] = [...KEYBOARD_SIGNALS, 'SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2']
/** As a shell gives them. */
const NOT_RUNNABLE_STATUS = 126
const NOT_FOUND_STATUS = 127
const SIGNAL_STATUS_BASE = 128

export interface Ending {
  status: number
  signal: NodeJS.Signals | null
  hasStarted: boolean
}

function hasTerminal(): boolean {
  try {
    closeSync(openSync('/dev/tty', 'r'))
    return true
  } catch {
    return process.platform === 'win32'
  }
}

export async function runToEnd(program: string, { parameters, variables }: Launch): Promise<Ending> {
  const signalsFromTerminal = hasTerminal() ? KEYBOARD_SIGNALS : []
  let child: ChildProcess | undefined
  const passOn = (signal: NodeJS.Signals) => {
    if (!signalsFromTerminal.includes(signal)) child?.kill(signal)
  }
  for (const signal of SIGNALS) process.on(signal, passOn)
  try {
    child = spawn(program, parameters, { stdio: 'inherit', env: { ...process.env, ...variables } })
    await once(child, 'spawn')
    return await endingOf(child)
  } catch (error) {
    warn(`${program}: ${causeOf(error)}`)
    const status = codeOf(error) === 'ENOENT' ? NOT_FOUND_STATUS : NOT_RUNNABLE_STATUS
    return { status, signal: null, hasStarted: false }
  } finally {
    for (const signal of SIGNALS) process.off(signal, passOn)
  }
}

function endingOf(child: ChildProcess): Promise<Ending> {
  return new Promise(resolve => {
    child.on('exit', (status, signal) => {
      const signalStatus = SIGNAL_STATUS_BASE + (signal ? constants.signals[signal] : 0)
      resolve({ status: status ?? signalStatus, signal, hasStarted: true })
    })
  })
}

/** Ends as the command did. Node survives a few signals, and then has the status that a shell would give. */
export function endLike({ status, signal }: Ending): never {
  // As the last listener, so that the others have tidied up.
  if (signal && signal !== 'SIGUSR1') process.on('exit', () => process.kill(process.pid, signal))
  process.exit(status)
}
