// `--search`: the rows that hold a text, in one log or in many.

import { SessionQuery } from './engine.js'
import { causeOf } from './errors.js'
import { say } from './language.js'
import { NamedLog } from './named-log.js'
import type { CommandOptions } from './options.js'
import { print } from './output.js'
import { showProgress } from './progress.js'
import { type LogFolders, targetOf } from './target.js'
import { printableJson, warn } from './terminal.js'
import { type Wording, wordingOf } from './wording.js'
import { startJobs } from './workers/jobs.js'

/** What is to be printed of each session, as it is searched. Undefined for a session with no hit. */
type SearchResults = AsyncIterable<string | undefined>

export async function printHits(options: CommandOptions): Promise<void> {
  const target = targetOf(options.logs, options)
  const text = options.search ?? ''
  const wording = wordingOf(options)
  const results = target instanceof NamedLog ? searchLog(target, text, wording) : searchFolders(target, text, wording)
  if (options.isJson) await printAsJson(results)
  else await printAsText(results)
}

async function* searchLog(log: NamedLog, text: string, wording: Wording): SearchResults {
  yield log.withOpenLog(openLog => openLog.search(text, log.path, wording))
}

async function* searchFolders(folders: LogFolders, text: string, wording: Wording): SearchResults {
  await folders.lookAhead()
  const sessions = folders.sessions()
  const paths = sessions.familyPaths()
  const query = new SessionQuery(text, wording)
  const answers = startJobs(sessions.searchJobs(query))
  for (const [index, path] of paths.entries()) {
    showSearchProgress(index + 1, paths.length)
    let hits: string | undefined
    try {
      hits = sessions.search(index, query, await answers[index])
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

async function printAsJson(results: SearchResults): Promise<void> {
  let hasMatch = false
  for await (const hits of results) {
    if (hits === undefined) continue
    const separator = hasMatch ? ',' : '['
    print(separator + printableJson(hits))
    hasMatch = true
  }
  print(hasMatch ? ']\n' : '[]\n')
}

async function printAsText(results: SearchResults): Promise<void> {
  let searched = 0
  let hasMatch = false
  for await (const hits of results) {
    searched++
    if (hits === undefined) continue
    print(hits)
    hasMatch = true
  }
  if (!hasMatch) warn(say(`No match in ${searched} sessions.`, `${searched} 个会话中没有匹配。`))
}
