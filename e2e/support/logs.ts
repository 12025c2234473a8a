// Small logs for tests.

import { LogWriter } from '../../bench/log-writer.js'

export interface SubCall {
  name: string
  /** Milliseconds from the start of the program. */
  start: number
  end: number
}

/** One turn with one `run_code` call. Its cells are the prompt, that call, the sub-calls and a closing message. */
export function programLog(prompt: string, subCalls: SubCall[]): string {
  const parent = { id: 'program', name: 'run_code', arguments: { description: 'Run the checks' } }
  const log = new LogWriter().startTurn(prompt).startStep().wait(300).reply('', [parent])
  const events = subCalls.flatMap(({ name, start, end }, place) => {
    const call = { id: `program:code:${place + 1}`, name, arguments: { n: place + 1 } }
    return [
      { time: start, write: () => log.startSubCall(parent, call) },
      { time: end, write: () => log.settleSubCall(parent, call, 'ok') },
    ]
  })
  let now = 0
  for (const { time, write } of events.sort((first, second) => first.time - second.time)) {
    log.wait(time - now)
    write()
    now = time
  }
  return log.wait(10).result(parent, 'ok').endStep().startStep().wait(200).reply('Done.').endStep().endTurn().take()
}

/** Three sub-calls of 800 ms, one after another. */
export function threeSubCalls(prompt = 'Check the project'): string {
  return programLog(
    prompt,
    ['bash', 'read', 'grep'].map((name, place) => ({ name, start: place * 800, end: (place + 1) * 800 })),
  )
}
