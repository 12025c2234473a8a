// Small logs for tests.

import { LogWriter } from '../../bench/log-writer.js'
import { finishProgramTurn } from './story.js'

export interface SubCall {
  name: string
  /** Milliseconds from the start of the program. */
  start: number
  end: number
}

/** One turn with one `run_code` call. Its cells are the prompt, that call, the sub-calls and a closing message. */
export function programLog(prompt: string, subCalls: SubCall[]): string {
  const parent = { id: 'program', name: 'run_code', arguments: { description: 'Run the checks' } }
  const log = new LogWriter().startTurn(prompt)
  log.startStep().wait(300).reply('', [parent])
  const events = subCalls.flatMap(({ name, start, end }, index) => {
    const call = { id: `program:code:${index + 1}`, name, arguments: { n: index + 1 } }
    return [
      { time: start, write: () => log.startSubCall(parent, call) },
      { time: end, write: () => log.settleSubCall(parent, call, 'ok') },
    ]
  })
  events.sort((first, second) => first.time - second.time)
  let now = 0
  for (const { time, write } of events) {
    log.wait(time - now)
    write()
    now = time
  }
  return finishProgramTurn(log, parent).take()
}

/** Three sub-calls of 800 ms, one after another. */
export function threeSubCalls(prompt = 'Check the project'): string {
  return programLog(prompt, [
    { name: 'bash', start: 0, end: 800 },
    { name: 'read', start: 800, end: 1600 },
    { name: 'grep', start: 1600, end: 2400 },
  ])
}
