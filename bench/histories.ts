// Two histories of Claude Code, made of real logs with fresh ids: few large files, and many small ones.

import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { cacheFolder } from './logs.js'

/** Public logs, which are not part of the project. */
export const SHARED_FOLDER = '../shared'

const LARGE_COUNT = 350
const SMALL_COUNT = 8500
const SMALLEST_LARGE_CHARACTERS = 1_000_000
/** A small file ends with the line that takes it past this. */
const SMALL_CHARACTERS = 52_000
const PROJECT_COUNT = 40

const UUID_START = /\b[0-9a-f]{4}(?=[0-9a-f]{4}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b)/g
const API_ID_START = /\b(msg|req|toolu)_\w{4}/g

export interface GeneratedHistory {
  /** What Claude Code would have as `~/.claude`. */
  folder: string
  sessionCount: number
}

function realLogs(): string[] {
  const folder = join(SHARED_FOLDER, 'real')
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()
  const logs = names.filter(name => /^(history\/(?!backup)|long\/claude-code).*\.jsonl$/.test(name))
  return logs.map(name => readFileSync(join(folder, name), 'utf8'))
}

function slicesOf(log: string): string[] {
  const slices: string[] = []
  let start = 0
  let lineEnd = log.indexOf('\n', SMALL_CHARACTERS)
  while (lineEnd >= 0) {
    slices.push(log.slice(start, lineEnd + 1))
    start = lineEnd + 1
    lineEnd = log.indexOf('\n', start + SMALL_CHARACTERS)
  }
  return slices.filter(slice => slice.includes('"usage"'))
}

function withFreshIds(log: string, number: number): string {
  const mark = number.toString(16).padStart(4, '0')
  return log.replace(UUID_START, mark).replace(API_ID_START, `$1_${mark}`)
}

/** The folder is written if it is not there yet. */
function history(name: string, sessionCount: number, templates: () => string[]): GeneratedHistory {
  const folder = join(cacheFolder(), name)
  if (existsSync(folder)) return { folder, sessionCount }
  const partialFolder = `${folder}.part`
  rmSync(partialFolder, { recursive: true, force: true })
  const logs = templates()
  for (let number = 0; number < sessionCount; number++) {
    const log = withFreshIds(logs[number % logs.length] ?? '', number)
    const sessionId = /"sessionId":\s*"([^"]+)"/.exec(log)?.[1]
    const project = join(partialFolder, 'projects', `project-${number % PROJECT_COUNT}`)
    mkdirSync(project, { recursive: true })
    writeFileSync(join(project, `${sessionId}.jsonl`), log)
  }
  renameSync(partialFolder, folder)
  return { folder, sessionCount }
}

export function largeFiles(): GeneratedHistory {
  return history('large-files', LARGE_COUNT, () => realLogs().filter(log => log.length >= SMALLEST_LARGE_CHARACTERS))
}

export function smallFiles(): GeneratedHistory {
  return history('small-files', SMALL_COUNT, () => realLogs().flatMap(slicesOf))
}
