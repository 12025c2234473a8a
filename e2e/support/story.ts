// Logs with something to find in them, for tests of the tools that explain a run.

import { type Call, LogWriter } from '../../bench/log-writer.js'

export const program = (id: string): Call => ({
  id,
  name: 'run_code',
  arguments: { description: `Run ${id}`, code: 'await tools.bash({})' },
})

/** A turn's `run_code` call, whose sub-calls `write` makes one after another. */
export function programTurn(log: LogWriter, prompt: string, write: (call: SubCallWriter) => void): LogWriter {
  const parent = program(prompt.replace(/\W/g, '-'))
  let count = 0
  log
    .startTurn(prompt)
    .startStep()
    .wait(300)
    .reply('', [parent], { inputTokens: 100, cacheReadTokens: 20, outputTokens: 3 })
  write((name, target, milliseconds, result = 'ok', isError = false) => {
    const call = { id: `${parent.id}:code:${++count}`, name, arguments: { target } }
    log.wait(5).startSubCall(parent, call).wait(milliseconds).settleSubCall(parent, call, result, isError)
  })
  return log.wait(10).result(parent, 'ok').endStep().startStep().wait(200).reply('Done.').endStep().endTurn()
}

type SubCallWriter = (name: string, target: string, milliseconds: number, result?: string, isError?: boolean) => void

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
  return programTurn(log.wait(1000), 'Mend the build', call => {
    call('read', 'readme', 30)
    call('bash', 'compile', 9000)
    call('write', 'locked', 25, 'Not allowed', true)
    call('grep', 'airships', 70, 'Line 7: a zeppelin')
  }).take()
}

/** An hour of work, with a call of 2 ms in the middle of it. */
export function hourLog(): string {
  return programTurn(new LogWriter(), 'Work for an hour', call => {
    call('bash', 'first half', 1_800_000)
    call('read', 'blink', 2)
    call('bash', 'second half', 1_800_000)
  }).take()
}

/** Adds turns of 20 sub-calls, each of which is 51 events. */
export function busyTurns(log: LogWriter, from: number, count: number): LogWriter {
  for (let turn = from; turn < from + count; turn++) {
    programTurn(log, `Task ${turn}`, call => {
      for (let place = 0; place < 20; place++) call('read', `file ${turn}.${place}`, 10)
    })
  }
  return log
}
