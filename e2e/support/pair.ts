// Two runs of one task.
import { LogWriter } from '../../bench/log-writer.js'
import { programTurn } from './story.js'

export const BASE = programTurn(new LogWriter(), 'Mend the build', call => {
  call('read', 'readme', 40)
  call('bash', 'compile', 1000)
  call('grep', 'todo', 60)
})
  .take()
  .replace('"generated"', '"base"')

/** It began later, has another prompt and one more call, which fails, and takes 3 s longer to compile. */
export const OTHER = programTurn(new LogWriter().wait(60_000), 'Mend the build', call => {
  call('read', 'readme', 40)
  call('lint', 'sources', 200, 'Two problems', true)
  call('bash', 'compile', 4000)
  call('grep', 'todo', 60)
})
  .take()
  .replace('Mend the build', '$&, and lint')
