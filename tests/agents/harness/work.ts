// The notes that tools keep of their own times. Each line has a name, an id that begins with the process's, microseconds, and at last an exit code.

import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import type { Work } from '../truth.js'

export interface Nap {
  name: string
  ms: number
  lines?: number
}

export const NAP_SCHEMA = {
  type: 'object',
  properties: { name: { type: 'string' }, ms: { type: 'number' }, lines: { type: 'number' } },
  required: ['name', 'ms'],
}

let naps = 0

/** The `work` command as a tool that needs no process, and so may run in parallel. */
export async function nap(home: string, { name, ms, lines = 0 }: Nap, signal?: AbortSignal): Promise<string> {
  const id = `${process.pid}.${++naps}`
  const note = (exitCode = '') =>
    appendFileSync(join(home, 'work.log'), `${name} ${id} ${Date.now() * 1000} ${exitCode}\n`)
  note()
  for (const end = Date.now() + ms; Date.now() < end; note())
    await setTimeout(Math.min(10, end - Date.now()), null, { signal })
  const listing = Array.from(
    { length: lines },
    (_, line) => `${name}: line ${String(line + 1).padStart(5, '0')} of a long listing\n`,
  )
  note('0')
  return `${listing.join('')}${name} is done`
}

export function readWork(home: string): (Work & { pid: number })[] {
  const file = join(home, 'work.log')
  const found = new Map<string, Work & { pid: number }>()
  for (const line of existsSync(file) ? readFileSync(file, 'utf8').split('\n') : []) {
    const [name, id, microseconds, exitCode] = line.split(' ')
    if (!name || !id) continue
    const end = Math.floor(Number(microseconds) / 1000)
    found.set(id, {
      name,
      pid: parseInt(id),
      start: found.get(id)?.start ?? end,
      end,
      exitCode: exitCode ? Number(exitCode) : null,
    })
  }
  return [...found.values()]
}
