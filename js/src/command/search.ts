// `--search`: the rows that hold a text, in one log or in many.

import { SessionQuery } from '../engine.js'
import { NamedLog } from './named-log.js'
import type { Options } from './options.js'
import { print } from './output.js'
import { showProgress } from './progress.js'
import { type Folders, targetOf } from './target.js'
import { causeOf, printableJson, say, warn, type Wording, wordingOf } from './words.js'

/** What is to be printed of each session, as it is searched. Undefined for one with no hit. */
function* searchFolders(folders: Folders, text: string, wording: Wording): Generator<string | undefined> {
  const sessions = folders.sessions()
  const paths = sessions.familyPaths()
  const query = new SessionQuery(text, wording)
  for (const [index, path] of paths.entries()) {
    showProgress(() =>
      say(
        `Searching ${index + 1} of ${paths.length} sessions`,
        `正在搜索第 ${index + 1} 个会话，共 ${paths.length} 个`,
      ),
    )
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

export function printHits(options: Options): void {
  const target = targetOf(options.path, options)
  const text = options.search ?? ''
  const wording = wordingOf(options)
  const results =
    target instanceof NamedLog
      ? [target.withLog(log => log.search(text, target.path, wording))]
      : searchFolders(target, text, wording)
  let searched = 0
  let found = 0
  for (const hits of results) {
    searched++
    if (hits === undefined) continue
    print(options.isJson ? `${found > 0 ? ',' : '['}${printableJson(hits)}` : hits)
    found++
  }
  if (options.isJson) print(found > 0 ? ']\n' : '[]\n')
  else if (found === 0) warn(say(`No match in ${searched} sessions.`, `${searched} 个会话中没有匹配。`))
}
