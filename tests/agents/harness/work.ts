// The notes that tools keep of their own times. Each line has a name, an id that begins with the process's id, and a
// time in microseconds. The last line of a piece of work also has its exit code.

import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import type { Work } from '../truth.js'

/** The arguments of the `nap` tool. */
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

const NOTES_FILE = 'work.log'
const NOTE_INTERVAL_MS = 10

interface WorkWithPid extends Work {
  pid: number
}

let napCount = 0

function listing(name: string, lineCount: number): string {
  let text = ''
  for (let line = 1; line <= lineCount; line++) {
    text += `${name}: line ${String(line).padStart(5, '0')} of a long listing\n`
  }
  return text
}

/** The `work` command as a tool that needs no process, and so may run in parallel. */
export async function nap(home: string, { name, ms, lines = 0 }: Nap, signal?: AbortSignal): Promise<string> {
  napCount++
  const id = `${process.pid}.${napCount}`
  const noteTime = (exitCode = '') => {
    const microseconds = Date.now() * 1000
    appendFileSync(join(home, NOTES_FILE), `${name} ${id} ${microseconds} ${exitCode}\n`)
  }
  noteTime()
  const end = Date.now() + ms
  while (Date.now() < end) {
    await setTimeout(Math.min(NOTE_INTERVAL_MS, end - Date.now()), null, { signal })
    noteTime()
  }
  const output = `${listing(name, lines)}${name} is done`
  noteTime('0')
  return output
}

export function readWork(home: string): WorkWithPid[] {
  const file = join(home, NOTES_FILE)
  if (!existsSync(file)) return []
  const workById = new Map<string, WorkWithPid>()
  for (const line of readFileSync(file, 'utf8').split('\n')) {
    const [name, id, microseconds, exitCode] = line.split(' ')
    if (!name || !id) continue
    const time = Math.floor(Number(microseconds) / 1000)
    workById.set(id, {
      name,
      pid: parseInt(id),
      start: workById.get(id)?.start ?? time,
      end: time,
      exitCode: exitCode ? Number(exitCode) : null,
    })
  }
  return [...workById.values()]
}
