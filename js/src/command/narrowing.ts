// `--since`, `--until` and `--project`: the days and the project that are asked for.

import { resolve } from 'node:path'
import { isDay } from './engine.js'
import type { FlagValues } from './check-flags.js'
import { UsageError } from './errors.js'

/** What crates/engine/src/profile.rs reads. */
export interface Narrowing {
  since: string | undefined
  until: string | undefined
  project: string | undefined
  /** The project taken as a path. */
  projectFolder: string | undefined
}

export function narrowingOf(values: FlagValues): Narrowing {
  const since = dayOf('since', values)
  const until = dayOf('until', values)
  if (since && until && since > until) {
    throw new UsageError(`--since ${since} is after --until ${until}.`, `--since ${since} 晚于 --until ${until}。`)
  }
  const project = values.project as string | undefined
  if (project === '' || project?.startsWith('--')) {
    throw new UsageError("--project needs a project's name or folder.", '--project 需要项目的名称或文件夹。')
  }
  return { since, until, project, projectFolder: project && resolve(project) }
}

export function isNarrowed({ since, until, project }: Narrowing): boolean {
  return Boolean(since || until || project)
}

function dayOf(name: string, values: FlagValues): string | undefined {
  const text = values[name] as string | undefined
  if (text === undefined || isDay(text)) return text
  throw new UsageError(
    `--${name} takes a date such as 2026-03-01, not "${text}".`,
    `--${name} 应为日期（如 2026-03-01），而不是“${text}”。`,
  )
}
