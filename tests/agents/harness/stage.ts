// A home and a project of the agent's own, and its processes. Nothing of the caller's environment reaches them.

import { type ChildProcessWithoutNullStreams, execFile, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { promisify } from 'node:util'
import { COMMAND } from '../check/report.js'
import type { Span } from '../truth.js'
import { Model } from './model.js'
import type { Protocol, Scenario } from './scenario.js'
import { readWork } from './work.js'

const TIME_LIMIT_MS = 90_000
const POLL_MS = 50
const OUTPUT_CHARACTERS_IN_ERRORS = 2000
/** Work that has been silent for this long is over, and its id may be another process's by now. */
const LONGEST_SILENCE_MS = 500

const execFileAsync = promisify(execFile)

type Variables = Record<string, string>

/** A path in the cache, where `scripts/setup.sh` installs the agents. */
export function installed(path: string): string {
  if (!process.env.SUBLANE_CACHE) throw new Error('Run this with `make test-agents`, which installs the agents.')
  return join(process.env.SUBLANE_CACHE, path)
}

export function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL')
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error
  }
}

export function killGroup(leaderPid: number): void {
  kill(-leaderPid)
}

/** All that one recording runs in: a temporary home, the scripted model, and the agent's process. */
export class Stage {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), 'sublane-agent-')))
  readonly project = join(this.home, 'project')
  readonly model: Model
  readonly runs: Span[] = []
  /** From each question on the screen to the person's answer. */
  readonly approvals: Span[] = []
  interruptedAt: number | undefined
  /** What the agent has printed since it was last started, or what its screen last showed. */
  output = ''
  #process: ChildProcessWithoutNullStreams | undefined
  #deadline = Date.now() + TIME_LIMIT_MS

  constructor(
    protocol: Protocol,
    readonly scenario: Scenario,
    private readonly isRecorded = false,
  ) {
    this.model = new Model(protocol, scenario, this.home)
    mkdirSync(this.project)
    copyFileSync(new URL('work', import.meta.url), join(this.project, 'work'))
  }

  /** Writes a file beneath the home, and returns its path. */
  write(path: string, text: string): string {
    const file = join(this.home, path)
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, text)
    return file
  }

  /** The logs in a folder beneath the home, and the files that describe them. */
  readLogs(folder: string): { file: string; text: string }[] {
    const root = join(this.home, folder)
    const paths = readdirSync(root, { recursive: true, encoding: 'utf8' })
    const files = paths.filter(path => /\.(jsonl|meta\.json)$/.test(path))
    return files.map(file => ({ file, text: readFileSync(join(root, file), 'utf8') }))
  }

  /** The whole environment of a process. */
  environment(variables: Variables): Variables {
    const PATH = [variables.PATH ?? dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter)
    return { ...variables, ...this.scenario.variables, PATH, HOME: this.home }
  }

  #options(variables: Variables) {
    return { cwd: this.project, env: this.environment(variables) }
  }

  /** What a command prints. */
  print(command: string, parameters: string[], variables: Variables): string {
    return execFileSync(command, parameters, {
      ...this.#options(variables),
      encoding: 'utf8',
      stdio: 'pipe',
      timeout: TIME_LIMIT_MS,
    })
  }

  /** What a command prints. The model goes on serving meanwhile, so its stamps are not delayed. */
  async printAsync(command: string, parameters: string[]): Promise<string> {
    const options = { ...this.#options({}), timeout: TIME_LIMIT_MS }
    const { stdout } = await execFileAsync(command, parameters, options)
    return stdout
  }

  version(command: string, variables: Variables = {}): string {
    const printed = this.print(command, ['--version'], variables)
    return /\d+\.\d+\S*/.exec(printed)?.[0] ?? printed.trim()
  }

  /** The words that start the agent. */
  commandLine(command: string, parameters: string[]): string[] {
    const recorder = this.isRecorded ? [process.execPath, COMMAND, 'record', '--no-open', '--'] : []
    return [...recorder, command, ...parameters]
  }

  start(command: string, parameters: string[], variables: Variables): ChildProcessWithoutNullStreams {
    return this.startProgram(this.commandLine(command, parameters), variables)
  }

  /** For the agent, or for what holds its terminal. */
  startProgram([command = '', ...parameters]: string[], variables: Variables): ChildProcessWithoutNullStreams {
    this.output = ''
    // A group of its own, so that a kill reaches the processes behind a launcher.
    const child = spawn(command, parameters, { ...this.#options(variables), detached: true })
    this.#process = child
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', chunk => {
        this.output += chunk
      })
    }
    return child
  }

  /** The end of `output`, for an error's message. */
  get lastOutput(): string {
    return this.output.slice(-OUTPUT_CHARACTERS_IN_ERRORS)
  }

  get alive(): boolean {
    return this.#process?.exitCode === null && this.#process.signalCode === null
  }

  /** Waits until the condition holds or the agent has ended. */
  async until(condition: () => boolean | Promise<boolean>): Promise<void> {
    while (this.alive) {
      if (await condition()) return
      if (Date.now() > this.#deadline) throw new Error(`The agent ran out of time. It printed:\n${this.lastOutput}`)
      await setTimeout(POLL_MS)
    }
  }

  untilExit(): Promise<void> {
    return this.until(() => false)
  }

  /** Waits until the work of this name has run for so long. */
  untilWork(name: string, ms: number): Promise<void> {
    return this.until(() => readWork(this.home).some(work => work.name === name && work.end - work.start >= ms))
  }

  /** Sends the prompt, and later what the scenario has the person type in mid-turn. */
  async converse(prompt: string, send: (text: string, midTurn: boolean) => unknown): Promise<void> {
    this.runs.push({ start: Date.now(), end: 0 })
    await send(prompt, false)
    const { typed } = this.scenario
    if (!typed) return
    await this.untilWork(typed.during, 0)
    await send(typed.text, true)
  }

  /** Kills the agent, and the commands that it has left running. */
  async stop(): Promise<void> {
    if (this.alive && this.#process?.pid) {
      killGroup(this.#process.pid)
      await once(this.#process, 'exit')
    }
    for (const { pid, end, exitCode } of readWork(this.home)) {
      const isRunning = exitCode === null && Date.now() - end < LONGEST_SILENCE_MS
      if (isRunning && pid !== process.pid) kill(pid)
    }
    for (const run of this.runs) {
      run.end ||= Date.now()
    }
  }

  async remove(): Promise<void> {
    await this.stop()
    this.model.close()
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 })
  }
}
