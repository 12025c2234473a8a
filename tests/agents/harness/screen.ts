// An agent at a terminal. A tmux server of the stage's own gives it the pseudo-terminal, takes keys and draws the screen.

import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import type { Launch } from './scenario.js'
import { killGroup, type Stage } from './stage.js'

/** The screen stays when the agent has ended, so that an error can show its last output. */
const TMUX_SETTINGS = 'set -g remain-on-exit on\nset -g status off\n'
const SIZE_OPTIONS = ['-x', '140', '-y', '60']
const TERMINAL_VARIABLES = { TERM: 'xterm-256color', LANG: 'C.UTF-8' }
/** Agents treat an Enter that comes straight after text as part of a paste. */
const KEY_GAP_MS = 300

export class Screen {
  readonly #socket: string

  constructor(private readonly stage: Stage) {
    this.#socket = join(stage.home, 'tmux.socket')
  }

  #tmux(...parameters: string[]): Promise<string> {
    return this.stage.printAsync('tmux', ['-u', '-S', this.#socket, ...parameters])
  }

  async open({ command, parameters, variables }: Launch): Promise<void> {
    rmSync(this.#socket, { force: true })
    const settingsFile = this.stage.write('tmux.conf', TMUX_SETTINGS)
    this.stage.startProgram(['tmux', '-D', '-S', this.#socket, '-f', settingsFile], {})
    await this.stage.until(() => existsSync(this.#socket))
    const environment = this.stage.environment({ ...TERMINAL_VARIABLES, ...variables })
    const assignments = Object.entries(environment).map(([name, value]) => `${name}=${value}`)
    // `env -i` drops the variables that tmux adds, by which an agent would detect it.
    const commandLine = ['env', '-i', ...assignments, ...this.stage.commandLine(command, parameters)]
    await this.#tmux('new-session', '-d', ...SIZE_OPTIONS, '-c', this.stage.project, ...commandLine)
  }

  /** What the screen shows now, and whether the agent has ended. */
  async #capture(): Promise<{ text: string; ended: boolean }> {
    // The first line is 1 if the agent has ended, and otherwise 0. The rest is the screen.
    const printed = await this.#tmux('display-message', '-p', '#{pane_dead}', ';', 'capture-pane', '-p')
    const text = printed.slice('0\n'.length).replaceAll(/\n{2,}/g, '\n')
    this.stage.output = text
    return { text, ended: printed.startsWith('1') }
  }

  /** Waits until the condition holds of the screen's text. */
  async until(condition: (text: string) => boolean): Promise<void> {
    await this.stage.until(async () => {
      const { text, ended } = await this.#capture()
      if (ended) throw new Error(`The agent ended early. It showed:\n${text}`)
      return condition(text)
    })
  }

  untilEnded(): Promise<void> {
    return this.stage.until(async () => {
      const { ended } = await this.#capture()
      return ended
    })
  }

  /** Presses a key, by the name that tmux gives it. */
  async press(key: string): Promise<void> {
    await this.#tmux('send-keys', key)
  }

  /** Types a line, without its Enter. */
  async type(line: string): Promise<void> {
    await this.#tmux('send-keys', '-l', line)
    await this.until(text => text.includes(line))
    await setTimeout(KEY_GAP_MS)
  }

  /** Kills the agent if it still runs, and then tmux. */
  async close(): Promise<void> {
    if (!this.stage.alive) return
    const pid = await this.#tmux('list-panes', '-a', '-F', '#{?pane_dead,,#{pane_pid}}')
    if (pid.trim()) killGroup(Number(pid))
    await this.stage.stop()
  }
}
