// Folders of many sessions, as dsh and Claude Code keep them: most small, a few large, and about 80 KB on average.

import { existsSync, mkdirSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { claudeTranscript } from './claude-transcript.js'
import { generate } from './generate.js'
import { cacheFolder } from './logs.js'
import { Random } from './random.js'

/** One session in a hundred holds this text. */
export const RARE_TEXT = 'ECONNRESET while fetching'

const FIRST_DAY = Date.UTC(2026, 0, 5)
const BETWEEN_SESSIONS_MS = 600_000
const PROJECT_COUNT = 40
const DSH_BYTES_PER_SUB_CALL = 760
const DSH_MODEL_FIELD = '"source":{"kind":"model","provider":"deepseek","model":"deepseek-chat"}'
/** A prime that sets the seeds of neighbouring sessions far apart. */
const SEED_FACTOR = 7919

interface SessionPlan {
  id: string
  project: string
  start: number
  /** Roughly, in bytes. */
  size: number
  seed: number
  hasRareText: boolean
}

type TextByPath = Record<string, string>

function dshFiles({ id, project, start, size, seed, hasRareText }: SessionPlan): TextByPath {
  const subCalls = Math.ceil(size / DSH_BYTES_PER_SUB_CALL)
  const header = JSON.stringify({ type: 'session', version: 0, id, createdAt: start, cwd: `/work/${project}` })
  let log = [...generate({ subCalls, shape: 'many-turns', seed })].join('')
  log = log.replace(/.*/, header)
  log = log.replaceAll('"role":"assistant"', `"role":"assistant",${DSH_MODEL_FIELD}`)
  if (hasRareText) log = log.replace('src/file-1.ts', RARE_TEXT)
  return { [`dsh/${project}/${id}/session.jsonl`]: log }
}

function claudeFiles({ id, project, start, size, seed, hasRareText }: SessionPlan): TextByPath {
  const random = new Random(seed * SEED_FACTOR)
  const path = `claude/${project}/${id}`
  const prompt = hasRareText ? RARE_TEXT : random.words(5, 30)
  const hasSubagent = random.oneIn(5)
  if (!hasSubagent) {
    return { [`${path}.jsonl`]: claudeTranscript(random, { sessionId: id, start, size, prompt }) }
  }
  const agentId = `a${seed}`
  const half = { sessionId: id, start, size: size / 2 }
  const parent = claudeTranscript(random, { ...half, prompt, startedAgentId: agentId })
  const subagent = claudeTranscript(random, { ...half, prompt: agentId, agentId })
  return { [`${path}.jsonl`]: parent, [`${path}/subagents/agent-${agentId}.jsonl`]: subagent }
}

function planSession(random: Random, number: number): SessionPlan {
  const isLarge = random.oneIn(20)
  return {
    id: `session-${number}`,
    project: `project-${number % PROJECT_COUNT}`,
    start: FIRST_DAY + number * BETWEEN_SESSIONS_MS,
    size: isLarge ? random.between(200_000, 1_000_000) : random.between(2000, 90_000),
    seed: number,
    // Two neighbours in every 200, so that there is one of each agent.
    hasRareText: number % 200 < 2,
  }
}

function writeFiles(folder: string, files: TextByPath, modified: Date): void {
  for (const [name, text] of Object.entries(files)) {
    const path = join(folder, name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, text)
    utimesSync(path, modified, modified)
  }
}

/** The folder is written if it is not there yet. */
export function sessionFolder(count: number): string {
  const folder = join(cacheFolder(), `sessions-${count}`)
  if (existsSync(folder)) return folder
  const partialFolder = `${folder}.part`
  rmSync(partialFolder, { recursive: true, force: true })
  const random = new Random(1)
  for (let number = 1; number <= count; number++) {
    const plan = planSession(random, number)
    const files = number % 2 === 1 ? dshFiles(plan) : claudeFiles(plan)
    writeFiles(partialFolder, files, new Date(plan.start))
  }
  renameSync(partialFolder, folder)
  return folder
}
