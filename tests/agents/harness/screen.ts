// An agent at a terminal. A tmux server of the stage's own gives it the pseudo-terminal, takes keys and draws the screen.

import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import type { Launch } from './scenario.js'
import { kill, type Stage } from './stage.js'

/** The screen stays when the agent has ended, so that an error can show its last words. */
const SETTINGS = 'set -g remain-on-exit on\nset -g status off\n'
const SIZE = ['-x', '140', '-y', '60']
const TERMINAL = { TERM: 'xterm-256color', LANG: 'C.UTF-8' }
/** Agents take an Enter that follows text at once for part of a paste. */
const KEY_GAP_MS = 300

export class Screen {
  readonly #socket: string

  constructor(private readonly stage: Stage) {
    this.#socket = join(stage.home, 'tmux.socket')
  }

  #tmux(...parameters: string[]): Promise<string> {
    return this.stage.printLater('tmux', ['-u', '-S', this.#socket, ...parameters])
  }

  async open({ command, parameters, variables }: Launch): Promise<void> {
    rmSync(this.#socket, { force: true })
    this.stage.start('tmux', ['-D', '-S', this.#socket, '-f', this.stage.write('tmux.conf', SETTINGS)], {})
    await this.stage.until(() => existsSync(this.#socket))
    // `env -i` drops what tmux adds, by which an agent would know of it.
    const environment = Object.entries(this.stage.environment({ ...TERMINAL, ...variables })).map(
      ([name, value]) => `${name}=${value}`,
    )
    await this.#tmux(
      'new-session',
      '-d',
      ...SIZE,
      '-c',
      this.stage.project,
      'env',
      '-i',
      ...environment,
      command,
      ...parameters,
    )
  }

  /** What it shows now, and whether the agent has ended. */
  async #look(): Promise<{ text: string; ended: boolean }> {
    const printed = await this.#tmux('display-message', '-p', '#{pane_dead}', ';', 'capture-pane', '-p')
    this.stage.output = printed.slice(2).replaceAll(/\n{2,}/g, '\n')
    return { text: this.stage.output, ended: printed.startsWith('1') }
  }

  /** Waits until the condition holds of the screen's text. */
  async until(condition: (text: string) => boolean): Promise<void> {
    await this.stage.until(async () => {
      const { text, ended } = await this.#look()
      if (ended) throw new Error(`The agent ended early. It showed:\n${text}`)
      return condition(text)
    })
  }

  untilEnded(): Promise<void> {
    return this.stage.until(async () => (await this.#look()).ended)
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
    if (pid.trim()) kill(-Number(pid))
    await this.stage.stop()
  }
}
