// Two runs of one task.

import { LogWriter } from '../../bench/log-writer.js'
import { withHeader } from './sessions.js'
import { programTurn } from './story.js'

const PROMPT = 'Mend the build'

function baseLog(): string {
  const log = programTurn(new LogWriter(), PROMPT, call => {
    call('read', 'readme', 40)
    call('bash', 'compile', 1000)
    call('grep', 'todo', 60)
  })
  return log.take().replace('"generated"', '"base"')
}

function otherLog(): string {
  const log = programTurn(new LogWriter().wait(60_000), PROMPT, call => {
    call('read', 'readme', 40)
    call('lint', 'sources', 200, 'Two problems', true)
    call('bash', 'compile', 4000)
    call('grep', 'todo', 60)
  })
  return log.take().replace(PROMPT, `${PROMPT}, and lint`)
}

export const BASE = baseLog()

/** This run began later, has another prompt and one more call, which fails, and takes 3 s longer to compile. */
export const OTHER = otherLog()

/** A file for each run, in which the one command takes so many seconds. */
export function runsTaking(name: string, seconds: number[]): Record<string, string> {
  const files = seconds.map((length, index) => {
    const title = `${name} ${index}`
    const log = programTurn(new LogWriter().wait(index * 3_600_000), title, call => call('bash', 'test', length * 1000))
    return [`${name}/${index}.jsonl`, withHeader(log.take(), { id: title })]
  })
  return Object.fromEntries(files) as Record<string, string>
}
