// Looks for a text in many sessions, and `--search` prints what it finds.

import { Sieve } from '../engine.js'
import { onDisk } from './disk.js'
import { Family, withLog } from './family.js'
import type { Options } from './options.js'
import { print } from './output.js'
import type { Prices } from './prices.js'
import { showProgress } from './progress.js'
import { type Session, titleIn } from './shelf.js'
import { sessionsOf, targetOf } from './target.js'
import { causeOf, language, printable, printableJson, Refusal, say, styled, warn } from './words.js'

/** What src/present/hits.rs writes. */
export interface Hits {
  first: { row: string; index: number | null; name: string; snippet: string }[]
  count: number
}

/** Gives each session's hits as it is searched. Most are passed over by their bytes alone. */
export function* search(sessions: Session[], text: string, areAllWanted: boolean, tag: string): Generator<[Session, Hits | Error | undefined]> {
  const sieve = new Sieve(text)
  const hitsOf = (session: Session): Hits | Error | undefined => {
    if (!sieve.passes([session, ...session.relatives].map(onDisk))) return undefined
    try {
      const hits = JSON.parse(withLog(session, open => open.hits(text, areAllWanted, tag), session.relatives)) as Hits
      return hits.count > 0 ? hits : undefined
    } catch (error) {
      return new Refusal(causeOf(error))
    }
  }
  try {
    for (const session of sessions) yield [session, hitsOf(session)]
  } finally {
    sieve.free()
  }
}

function marked(snippet: string, text: string): string {
  const [shown, wanted] = [printable(snippet), printable(text.trim())]
  return shown.replace(new RegExp(wanted.replace(/[^\w\s]/g, sign => (sign > '~' ? sign : `\\${sign}`)), 'gi'), hit => styled('yellow', hit))
}

export function printHits(options: Options, prices: Prices): void {
  const [target, text] = [targetOf(options.path, options, prices), options.search ?? '']
  const heads = sessionsOf(target).filter(session => session.headsFamily)
  const sessions = target.folders ? heads : heads.map(log => ({ ...log, relatives: new Family(log).relatives() }))
  let [searched, found] = [0, 0]
  for (const [session, hits] of search(sessions, text, true, options.isJson ? 'en' : language)) {
    searched++
    showProgress(() => say(`Searching ${searched} of ${sessions.length} sessions`, `正在搜索第 ${searched} 个会话，共 ${sessions.length} 个`))
    if (hits instanceof Error && !target.folders) throw hits
    if (hits instanceof Error) warn(hits.message)
    if (!hits || hits instanceof Error) continue
    const [{ path }, title] = [session, titleIn(target.shelf.figuresOf(session))]
    if (options.isJson) print(`${found > 0 ? ',' : '['}${printableJson(hits.first.map(hit => JSON.stringify({ path, title, ...hit })).join())}`)
    else print(`${styled('bold', printable(title ?? ''))}${title ? '  ' : ''}${styled('dim', printable(path))}\n${hits.first.map(hit => `  ${printable(hit.name)}  ${marked(hit.snippet, text)}\n`).join('')}`)
    found++
  }
  if (options.isJson) print(found > 0 ? ']\n' : '[]\n')
  else if (found === 0) warn(say(`No match in ${sessions.length} sessions.`, `${sessions.length} 个会话中没有匹配。`))
  target.shelf.save(target.files)
}
