// Refuses flags that do not go together, or that lack what they need.

import { UsageError } from './errors.js'
import { STANDARD_INPUT_PATH } from './pipe.js'

/** The flags that were given, by name. */
export type FlagValues = Record<string, unknown>

/** Stands for a log wherever one is asked for. */
export const LAST_FLAG = '--last'

const EXPORT_KINDS = ['chrome', 'svg', 'snapshot', 'html']

/** For each flag that prints something about one log, the flags that it does not go with. */
const PRINTING_CONFLICTS = {
  compare: ['summary', 'row', 'export', 'search', 'port'],
  row: ['summary', 'export', 'search', 'port'],
  summary: ['json', 'export', 'search', 'port'],
  markdown: ['json', 'export', 'search', 'port'],
}
const ONE_LOG_FLAGS = ['compare', 'summary', 'row', 'export', 'search']
/** The same for the flags that may be about all sessions. */
const PROFILE_CONFLICTS = {
  profile: [...ONE_LOG_FLAGS, 'by', 'all', 'port'],
  by: [...ONE_LOG_FLAGS, 'all', 'port'],
  csv: ['json', 'markdown'],
  since: ONE_LOG_FLAGS,
  until: ONE_LOG_FLAGS,
  project: [...ONE_LOG_FLAGS, 'last'],
}
const EXPORT_CONFLICTS = ['json', 'port', 'prices', 'search']

export function checkFlags(values: FlagValues, paths: string[]): void {
  checkProfile(values)
  checkPrinting(values, paths)
  checkExport(values, paths)
}

function checkProfile(values: FlagValues): void {
  if ('csv' in values && !('by' in values)) throw needsError('csv', '--by')
  for (const [name, conflicts] of Object.entries(PROFILE_CONFLICTS)) {
    if (name in values) refuseConflicts(name, conflicts, values)
  }
}

function checkPrinting(values: FlagValues, paths: string[]): void {
  if ('fail-over' in values && !('compare' in values)) throw needsError('fail-over', '--compare')
  const hasAny = (names: string[]) => names.some(name => name in values)
  if ('all' in values && !hasAny(['json', 'row'])) throw needsError('all', '--json')
  const isLastTwice = values.compare === LAST_FLAG && 'last' in values && paths.length === 0
  if (isLastTwice || (values.compare === STANDARD_INPUT_PATH && paths.includes(STANDARD_INPUT_PATH))) {
    throw new UsageError('--compare is given the same log on both sides.', '--compare 的两方是同一份日志。')
  }
  const namesBase = values.compare === LAST_FLAG || values.compare === STANDARD_INPUT_PATH
  if (isEmptyOrFlag(values.compare) && !namesBase) {
    throw new UsageError('--compare needs the path of a log.', '--compare 需要一个日志的路径。')
  }
  for (const [name, conflicts] of Object.entries(PRINTING_CONFLICTS)) {
    if (!(name in values)) continue
    refuseConflicts(name, conflicts, values)
    if (!hasAny(['profile', 'by'])) requireLog(name, values, paths)
  }
}

/** A flag that would do nothing is refused: an ignored --without-payloads would give away what was to be left out. */
function checkExport(values: FlagValues, paths: string[]): void {
  const kind = values.export as string | undefined
  if (kind !== undefined && !EXPORT_KINDS.includes(kind)) {
    throw new UsageError(
      `--export takes chrome, svg, snapshot or html, not "${kind}".`,
      `--export 应为 chrome、svg、snapshot 或 html，而不是“${kind}”。`,
    )
  }
  if ('without-payloads' in values && kind !== 'html') throw needsError('without-payloads', '--export html')
  if ('turn' in values && kind !== 'svg') throw needsError('turn', '--export svg')
  if ('output' in values && !kind) throw needsError('output', '--export')
  if (!kind) return
  refuseConflicts('export', EXPORT_CONFLICTS, values)
  requireLog('export', values, paths)
  // Otherwise `--output --without-payloads` would write every payload to a file of that name.
  if (isEmptyOrFlag(values.output)) throw new UsageError('--output needs a file name.', '--output 需要一个文件名。')
}

export function isEmptyOrFlag(value: unknown): boolean {
  return value === '' || String(value).startsWith('-')
}

function refuseConflicts(name: string, conflicts: string[], values: FlagValues): void {
  const other = conflicts.find(conflict => conflict in values)
  if (other) throw new UsageError(`--${name} does not go with --${other}.`, `--${name} 不能与 --${other} 同用。`)
}

function requireLog(name: string, values: FlagValues, paths: string[]): void {
  if (paths.length > 0 || 'last' in values) return
  throw new UsageError(`--${name} needs a log, or --last.`, `--${name} 需要一个日志，或 --last。`)
}

function needsError(name: string, needed: string): UsageError {
  return new UsageError(`--${name} needs ${needed}.`, `--${name} 需要与 ${needed} 同用。`)
}

interface FlagToken {
  name: string
  rawName: string
  value: string | undefined
}

/** Refuses a flag that is unknown, that lacks its value, or that has a value and takes none. */
export function checkToken({ name, rawName, value }: FlagToken, flags: Record<string, { type: string }>): void {
  if (!Object.hasOwn(flags, name)) throw new UsageError(`There is no option ${rawName}.`, `没有 ${rawName} 这个选项。`)
  const needsValue = flags[name]?.type === 'string'
  const hasValue = value !== undefined
  if (needsValue && !hasValue) throw new UsageError(`${rawName} needs a value.`, `${rawName} 需要一个值。`)
  if (!needsValue && hasValue) throw new UsageError(`${rawName} takes no value.`, `${rawName} 不接受值。`)
}
