// Logs with something to find in them, for tests of the tools that explain a run.

import { type Call, LogWriter } from '../../bench/log-writer.js'

export const program = (id: string): Call => ({
  id,
  name: 'run_code',
  arguments: { description: `Run ${id}`, code: 'await tools.bash({})' },
})

type SubCallWriter = (name: string, target: string, milliseconds: number, result?: string, isError?: boolean) => void

/** Writes the result of a turn's `run_code` call, and a closing message. */
export function finishProgramTurn(log: LogWriter, parent: Call): LogWriter {
  log.wait(10).result(parent, 'ok').endStep()
  log.startStep().wait(200).reply('Done.').endStep()
  return log.endTurn()
}

/** A turn with one `run_code` call, whose sub-calls `writeSubCalls` makes one after another. */
export function programTurn(log: LogWriter, prompt: string, writeSubCalls: (call: SubCallWriter) => void): LogWriter {
  const parent = program(prompt.replace(/\W/g, '-'))
  const usage = { inputTokens: 100, cacheReadTokens: 20, outputTokens: 3 }
  log.startTurn(prompt)
  log.startStep().wait(300).reply('', [parent], usage)
  let count = 0
  writeSubCalls((name, target, milliseconds, result = 'ok', isError = false) => {
    count++
    const call = { id: `${parent.id}:code:${count}`, name, arguments: { target } }
    log.wait(5).startSubCall(parent, call)
    log.wait(milliseconds).settleSubCall(parent, call, result, isError)
  })
  return finishProgramTurn(log, parent)
}

/**
 * Two turns. Cells 3 to 6 and 10 to 13 are sub-calls.
 * The slow one is 11; 5 and 12 fail; 6 exits with 2; 3 and 10 are identical; only the result of 13 says "zeppelin".
 */
export function story(): string {
  const log = programTurn(new LogWriter(), 'Survey the project', call => {
    call('read', 'readme', 40)
    call('grep', 'todo', 60)
    call('read', 'missing', 20, 'No such file', true)
    call('bash', 'lint', 900, 'Two problems\n[exit code: 2]')
  })
  log.wait(1000)
  programTurn(log, 'Mend the build', call => {
    call('read', 'readme', 30)
    call('bash', 'compile', 9000)
    call('write', 'locked', 25, 'Not allowed', true)
    call('grep', 'airships', 70, 'Line 7: a zeppelin')
  })
  return log.take()
}

/** An hour of work, with a call of 2 ms in the middle of it. */
export function hourLog(): string {
  const log = programTurn(new LogWriter(), 'Work for an hour', call => {
    call('bash', 'first half', 1_800_000)
    call('read', 'blink', 2)
    call('bash', 'second half', 1_800_000)
  })
  return log.take()
}

/** Adds turns of 20 sub-calls, each of which is 51 events. */
export function busyTurns(log: LogWriter, from: number, count: number): LogWriter {
  for (let turn = from; turn < from + count; turn++) {
    programTurn(log, `Task ${turn}`, call => {
      for (let index = 0; index < 20; index++) {
        call('read', `file ${turn}.${index}`, 10)
      }
    })
  }
  return log
}
