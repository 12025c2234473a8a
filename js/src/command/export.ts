// `--export`: a log, written out for other tools and other people.

import { statSync } from 'node:fs'
import { storedSessionAt } from './database.js'
import type { Options } from './options.js'
import { jsonOutput, type Sink, standardOutput, writeFile } from './output.js'
import { readPageFile } from './page.js'
import { oneLogAt } from './target.js'
import { about, language, say, warn } from './words.js'

/** By identity, so that a link or another spelling of the path counts too. */
function refuseOverwrite(log: string, output: string): void {
  const [source, target] = [log, output].map(path => statSync(path, { bigint: true, throwIfNoEntry: false }))
  if (!target || target.dev !== source?.dev || target.ino !== source.ino) return
  throw new Error(say('This is the log itself. Name another file.', '这是日志本身，请另选一个文件。'))
}

export function exportLog(options: Options): void {
  const { exportKind: kind, output, turn, withPayloads } = options
  const log = oneLogAt(options.path ?? '', options)
  const { path } = log
  if (output) about(output, () => refuseOverwrite(storedSessionAt(path)?.database ?? path, output))
  log.withLog(open => {
    const count = open.warnings()
    if (count > 0)
      warn(
        `${path}: ${say(`Warnings while reading: ${count}. --json lists them.`, `读取时有 ${count} 条警告，可用 --json 查看。`)}`,
      )
    const write = (sink: Sink) => open.export({ kind, turn, language, withPayloads, pageFile: readPageFile }, sink)
    if (output) writeFile(output, write)
    else write(kind === 'chrome' || kind === 'snapshot' ? jsonOutput : standardOutput)
  })
}
