// `--export`: a log, written out for other tools and other people.

import { statSync } from 'node:fs'
import type { OpenLog } from './engine.js'
import { storedSessionAt } from './database.js'
import { withPathInErrors } from './errors.js'
import { language, say } from './language.js'
import type { CommandOptions } from './options.js'
import { jsonOutput, standardOutput, writeFile } from './output.js'
import { readPageFile } from './page.js'
import { maskUnlessKept } from './secrets.js'
import { oneLog } from './target.js'
import { warn } from './terminal.js'

export function exportLog(options: CommandOptions): void {
  const { output } = options
  const log = oneLog(options.logs, options)
  if (output) withPathInErrors(output, () => refuseOverwrite(log.path, output))
  log.withOpenLog(openLog => {
    warnOfWarnings(log.path, openLog.warnings())
    maskUnlessKept(openLog, log.path, options)
    writeExport(openLog, options)
  })
}

/** Compares the files' identities, so that a link or another spelling of the path counts too. */
function refuseOverwrite(logPath: string, output: string): void {
  const sourcePath = storedSessionAt(logPath)?.database ?? logPath
  const source = statSync(sourcePath, { bigint: true, throwIfNoEntry: false })
  const target = statSync(output, { bigint: true, throwIfNoEntry: false })
  if (!source || !target) return
  if (source.dev === target.dev && source.ino === target.ino) {
    throw new Error(say('This is the log itself. Name another file.', '这是日志本身，请另选一个文件。'))
  }
}

function warnOfWarnings(path: string, count: number): void {
  if (count === 0) return
  const message = say(
    `Warnings while reading: ${count}. --json lists them.`,
    `读取时有 ${count} 条警告，可用 --json 查看。`,
  )
  warn(`${path}: ${message}`)
}

function writeExport(openLog: OpenLog, { exportKind: kind, output, turn, withPayloads }: CommandOptions): void {
  // crates/engine/src/open_log.rs reads the request.
  const request = { kind, turn, language, withPayloads, pageFile: readPageFile }
  if (output) {
    writeFile(output, sink => openLog.export(request, sink))
    return
  }
  const isJson = kind === 'chrome' || kind === 'snapshot'
  openLog.export(request, isJson ? jsonOutput : standardOutput)
}
