// Folders of many sessions, as dsh and Claude Code keep them: most small, a few large, and about 80 KB on average.

import { existsSync, mkdirSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { generate, Random } from './generate.js'
import { cacheFolder } from './logs.js'

/** One session in a hundred holds it. */
export const RARE_TEXT = 'ECONNRESET while fetching'

const FIRST_DAY = Date.UTC(2026, 0, 5)
const PROJECTS = 40

function dsh(id: string, start: number, size: number, seed: number, isRare: boolean): Record<string, string> {
  const log = [...generate({ subCalls: Math.ceil(size / 760), shape: 'many-turns', seed })].join('')
  const own = log.replace(
    /.*/,
    JSON.stringify({ type: 'session', version: 0, id, createdAt: start, cwd: `/work/project-${seed % PROJECTS}` }),
  )
  const named = own.replaceAll(
    '"role":"assistant"',
    '"role":"assistant","source":{"kind":"model","provider":"deepseek","model":"deepseek-chat"}',
  )
  return {
    [`dsh/project-${seed % PROJECTS}/${id}/session.jsonl`]: isRare ? named.replace('src/file-1.ts', RARE_TEXT) : named,
  }
}

/** The lines of a transcript, or of one of its subagents. */
function transcript(
  random: Random,
  sessionId: string,
  start: number,
  size: number,
  prompt: string,
  agentId?: string,
  launch?: string,
): string {
  let text = ''
  let time = start
  let count = 0
  const add = (type: string, message: object, more = {}) => {
    const envelope = {
      parentUuid: count > 0 ? `${sessionId}-${agentId ?? ''}${count}` : null,
      isSidechain: Boolean(agentId),
      agentId,
      userType: 'external',
      cwd: '/work/project',
      sessionId,
    }
    const timestamp = new Date((time += random.between(5, 4000))).toISOString()
    text += `${JSON.stringify({ ...envelope, version: '2.1.0', gitBranch: 'main', type, message, uuid: `${sessionId}-${agentId ?? ''}${++count}`, timestamp, ...more })}\n`
  }
  const reply = (block: object) => {
    const usage = {
      input_tokens: 3,
      cache_creation_input_tokens: random.between(100, 2000),
      cache_read_input_tokens: 20_000 + count * 500,
      output_tokens: random.between(20, 600),
    }
    add('assistant', {
      id: `msg-${agentId ?? ''}${count}`,
      role: 'assistant',
      model: 'claude-sonnet-4-5',
      content: [block],
      usage,
    })
  }
  const call = (name: string, input: object, more: object) => {
    const id = `use-${agentId ?? ''}${count}`
    reply({ type: 'tool_use', id, name, input })
    const content = random.oneIn(6) ? random.words(400, 1500) : random.words(5, 150)
    add(
      'user',
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content, is_error: random.oneIn(40) }] },
      more,
    )
  }
  add('user', { role: 'user', content: prompt })
  if (launch) call('Task', { description: 'Survey', prompt: launch }, { toolUseResult: { agentId: launch } })
  while (text.length < size)
    call(random.pick(['Read', 'Read', 'Grep', 'Bash', 'Edit']), { file_path: `/work/project/src/file-${count}.ts` }, {})
  reply({ type: 'text', text: random.words(20, 100) })
  return text
}

function claude(id: string, start: number, size: number, seed: number, isRare: boolean): Record<string, string> {
  const random = new Random(seed * 7919)
  const path = `claude/project-${seed % PROJECTS}/${id}`
  const prompt = isRare ? RARE_TEXT : random.words(5, 30)
  const agent = random.oneIn(5) ? `a${seed}` : undefined
  const own = { [`${path}.jsonl`]: transcript(random, id, start, agent ? size / 2 : size, prompt, undefined, agent) }
  return agent
    ? { ...own, [`${path}/subagents/agent-${agent}.jsonl`]: transcript(random, id, start, size / 2, agent, agent) }
    : own
}

/** The folder is written if it is not there yet. */
export function sessionFolder(count: number): string {
  const folder = join(cacheFolder(), `sessions-${count}`)
  const random = new Random(1)
  if (existsSync(folder)) return folder
  rmSync(`${folder}.part`, { recursive: true, force: true })
  for (let seed = 1; seed <= count; seed++) {
    const start = FIRST_DAY + seed * 600_000
    const size = random.oneIn(20) ? random.between(200_000, 1_000_000) : random.between(2000, 90_000)
    for (const [name, content] of Object.entries(
      (seed % 2 ? dsh : claude)(`session-${seed}`, start, size, seed, seed % 200 < 2),
    )) {
      const path = join(`${folder}.part`, name)
      mkdirSync(dirname(path), { recursive: true })
      writeFileSync(path, content)
      utimesSync(path, new Date(start), new Date(start))
    }
  }
  renameSync(`${folder}.part`, folder)
  return folder
}
