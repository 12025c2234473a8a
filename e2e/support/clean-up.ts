// Undoes what a test set up, the last first: a process must end before the folder that it writes to is removed.

import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import type { TestContext } from 'node:test'

type Step = () => void | Promise<void>

const stepsByTest = new WeakMap<TestContext, Step[]>()

/** Node's own `after` runs its steps in the order given. */
export function cleanUp(context: TestContext, step: Step): void {
  const steps = stepsByTest.get(context) ?? []
  if (steps.length === 0) {
    stepsByTest.set(context, steps)
    context.after(async () => {
      for (const undo of steps) await undo()
    })
  }
  steps.unshift(step)
}

/** Ends a process when the test does, and waits until it is gone. */
export function endWithTest(context: TestContext, child: ChildProcess, kill: () => unknown = () => child.kill()): void {
  cleanUp(context, async () => {
    const hasEnded = child.exitCode !== null || child.signalCode !== null
    kill()
    if (!hasEnded) await once(child, 'exit')
  })
}
