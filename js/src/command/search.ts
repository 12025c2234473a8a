// `--search`: the rows that hold a text, in one log or in many.

import { SessionQuery } from '../engine.js'
import { causeOf } from './errors.js'
import { say } from './language.js'
import { NamedLog } from './named-log.js'
import type { CommandOptions } from './options.js'
import { print } from './output.js'
import { showProgress } from './progress.js'
import { type LogFolders, targetOf } from './target.js'
import { printableJson, warn } from './terminal.js'
import { type Wording, wordingOf } from './wording.js'

/** What is to be printed of each session, as it is searched. Undefined for a session with no hit. */
type SearchResults = Iterable<string | undefined>

export function printHits(options: CommandOptions): void {
  const target = targetOf(options.logs, options)
  const text = options.search ?? ''
  const wording = wordingOf(options)
  const results = target instanceof NamedLog ? searchLog(target, text, wording) : searchFolders(target, text, wording)
  if (options.isJson) printAsJson(results)
  else printAsText(results)
}

function searchLog(log: NamedLog, text: string, wording: Wording): SearchResults {
  const hits = log.withOpenLog(openLog => openLog.search(text, log.path, wording))
  return [hits]
}

function* searchFolders(folders: LogFolders, text: string, wording: Wording): SearchResults {
  const sessions = folders.sessions()
  const paths = sessions.familyPaths()
  const query = new SessionQuery(text, wording)
  for (const [index, path] of paths.entries()) {
    showSearchProgress(index + 1, paths.length)
    let hits: string | undefined
    try {
      hits = sessions.search(index, query)
    } catch (error) {
      warn(`${path}: ${causeOf(error)}`)
    }
    yield hits
  }
  folders.cacheFile.save()
}

function showSearchProgress(number: number, count: number): void {
  showProgress(() => say(`Searching ${number} of ${count} sessions`, `正在搜索第 ${number} 个会话，共 ${count} 个`))
}

function printAsJson(results: SearchResults): void {
  let hasMatch = false
  for (const hits of results) {
    if (hits === undefined) continue
    const separator = hasMatch ? ',' : '['
    print(separator + printableJson(hits))
    hasMatch = true
  }
  print(hasMatch ? ']\n' : '[]\n')
}

function printAsText(results: SearchResults): void {
  let searched = 0
  let hasMatch = false
  for (const hits of results) {
    searched++
    if (hits === undefined) continue
    print(hits)
    hasMatch = true
  }
  if (!hasMatch) warn(say(`No match in ${searched} sessions.`, `${searched} 个会话中没有匹配。`))
}
