// The person at an agent's terminal, who types a scenario's prompts and answers the agent's questions.

import { setTimeout } from 'node:timers/promises'
import type { Script, Terminal } from './scenario.js'
import { Screen } from './screen.js'
import type { Stage } from './stage.js'

// These waits are what is measured. Each is long enough that a reader which counts it as work cannot pass.
const DECIDE_MS = 2000
const BETWEEN_TURNS_MS = 2000
const INTERRUPT_AFTER_MS = 1000

class Person {
  readonly screen: Screen

  constructor(
    private readonly stage: Stage,
    private readonly terminal: Terminal,
  ) {
    this.screen = new Screen(stage)
  }

  #isIdle(text: string): boolean {
    return this.terminal.ready.test(text) && !this.terminal.busy.test(text)
  }

  async start(): Promise<void> {
    await this.screen.open(this.terminal.launch(this.stage, false))
    await this.screen.until(text => this.#isIdle(text))
  }

  /** Keys that are typed while the history loads can be lost, so this waits to see the last reply. */
  async resume({ replies }: Script): Promise<void> {
    const lastReply = replies.at(-1)?.text ?? ''
    await this.screen.open(this.terminal.launch(this.stage, true))
    await this.screen.until(text => text.includes(lastReply) && this.#isIdle(text))
  }

  async quit(): Promise<void> {
    await this.screen.type(this.terminal.quit)
    await this.screen.press('Enter')
    await this.screen.untilEnded()
    await this.screen.close()
  }

  /** Enters a line, waits until the agent has done with it, and notes that time as a run. */
  async #enter(line: string, whileWorking: () => Promise<void>): Promise<void> {
    await this.screen.type(line)
    const start = Date.now()
    await this.screen.press('Enter')
    await whileWorking()
    await this.screen.until(text => this.#isIdle(text))
    this.stage.runs.push({ start, end: Date.now() })
    await setTimeout(BETWEEN_TURNS_MS)
  }

  async #answerApproval(answer: 'given' | 'refused'): Promise<void> {
    const { question, keys } = this.terminal.approval
    await this.screen.until(text => question.test(text))
    const start = Date.now()
    await setTimeout(DECIDE_MS)
    this.stage.approvals.push({ start, end: Date.now() })
    await this.screen.press(keys[answer])
    await this.screen.until(text => !question.test(text))
  }

  async #interruptDuring(workName: string): Promise<void> {
    await this.stage.untilWork(workName, INTERRUPT_AFTER_MS)
    this.stage.interruptedAt = Date.now()
    await this.screen.press('Escape')
    const { confirmsInterrupt } = this.terminal
    if (!confirmsInterrupt) return
    await this.screen.until(text => confirmsInterrupt.test(text))
    await this.screen.press('Escape')
  }

  prompt({ prompt, replies }: Script): Promise<void> {
    const calls = replies.flatMap(reply => reply.calls ?? [])
    return this.#enter(prompt, async () => {
      for (const { approval, interrupted } of calls) {
        if (approval) await this.#answerApproval(approval)
        if (interrupted) await this.#interruptDuring(interrupted)
      }
      await this.stage.until(() => this.stage.model.answered(prompt))
    })
  }

  async compact(): Promise<void> {
    const { command, done } = this.terminal.compaction
    this.stage.model.compacting = true
    await this.#enter(command, () => this.screen.until(text => done.test(text)))
    this.stage.model.compacting = false
  }
}

/** Plays the stage's whole scenario, and returns when the agent has quit. */
export async function playAtTerminal(stage: Stage, terminal: Terminal): Promise<void> {
  const person = new Person(stage, terminal)
  try {
    await person.start()
    await person.prompt(stage.scenario)
    let previous: Script = stage.scenario
    for (const turn of stage.scenario.laterTurns ?? []) {
      if (turn.after === 'compaction') await person.compact()
      if (turn.after === 'resume') {
        await person.quit()
        await person.resume(previous)
      }
      await person.prompt(turn)
      previous = turn
    }
    await person.quit()
  } finally {
    await person.screen.close()
  }
}
