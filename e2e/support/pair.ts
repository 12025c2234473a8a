// Two runs of one task.

import { LogWriter } from '../../bench/log-writer.js'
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
