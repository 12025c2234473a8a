// A host that changes one sub-call of its snapshot again and again. It runs inside the page.

import { laidOut, painted } from './frames.js'

export type HostKind = 'immutable' | 'mutable' | 'rust'

const PER_PARENT = 50
const WARM_UPS = 10
const CHANGES = 40

interface Host {
  change(target: string): void
  /** What its snapshot is made of, if it is one of JavaScript. */
  plain?(): object
}

function subCall(turn: number, place: number, target: string): object {
  const callTime = turn * 1000 + place * 10
  const call = { name: 'read', argsRaw: JSON.stringify({ path: target }) }
  return {
    kind: 'tool-result',
    callId: `program-${turn}:${place}`,
    call,
    callTime,
    time: callTime + 8,
    content: [{ type: 'text', text: 'const value = parse(name)' }],
  }
}

const load = <Module>(address: string): Promise<Module> => import(address) as Promise<Module>

async function elementHost(subCalls: number, immutable: boolean): Promise<Host> {
  await load('/library/element.js')
  const [nodes, turns] = [[] as object[], subCalls / PER_PARENT]
  let codeDispatches = new Map<string, object[]>()
  for (let turn = 1; turn <= turns; turn++) {
    const callId = `program-${turn}`
    const call = { name: 'run_code', argsRaw: '{}' }
    const time = turn * 1000
    nodes.push({ kind: 'assistant', time, turn, step: 1, blocks: [{ kind: 'tool-call', callId, ...call }] })
    nodes.push({
      kind: 'tool-result',
      callId,
      call,
      callTime: time,
      time: time + 900,
      content: [{ type: 'text', text: 'ok' }],
    })
    codeDispatches.set(
      callId,
      Array.from({ length: PER_PARENT }, (_, place) => subCall(turn, place, 'src/file.ts')),
    )
  }
  const view = Object.assign(document.createElement('sublane-view'), {
    immutable,
    snapshot: { running: true, nodes, codeDispatches },
  })
  document.body.appendChild(view).style.height = '800px'
  return {
    change(target) {
      const parent = `program-${turns}`
      const place = PER_PARENT - 1
      codeDispatches = new Map(codeDispatches).set(
        parent,
        codeDispatches.get(parent)?.with(place, subCall(turns, place, target)) ?? [],
      )
      view.snapshot = { running: true, nodes, codeDispatches }
    },
    plain: () => ({ nodes, codeDispatches: Object.fromEntries(codeDispatches) }),
  }
}

async function rustHost(subCalls: number): Promise<Host> {
  const glue = await load<{ default(): Promise<unknown>; Host: new (subCalls: number) => Host }>(
    '/rust-host/sublane_bench_host.js',
  )
  await glue.default()
  return new glue.Host(subCalls)
}

/** Milliseconds from each change until it is laid out, and those of writing the whole snapshot as JSON. */
async function timeChanges(kind: HostKind, subCalls: number): Promise<{ changes: number[]; stringify: number[] }> {
  const host = await (kind === 'rust' ? rustHost(subCalls) : elementHost(subCalls, kind === 'immutable'))
  const rows = () =>
    (document.querySelector('sublane-view')?.shadowRoot ?? document).querySelector('[role=tree]')?.textContent ?? ''
  while (!rows().includes('src/file.ts')) await painted()
  const changes = [] as number[]
  const stringify = [] as number[]
  const plain = host.plain?.()
  for (let count = 0; count < (kind === 'mutable' ? WARM_UPS + 5 : WARM_UPS + CHANGES); count++) {
    await painted().then(painted)
    const target = `src/changed-${count}.ts`
    const start = performance.now()
    host.change(target)
    await laidOut()
    changes.push(performance.now() - start)
    if (!rows().includes(target)) throw new Error('A change was not drawn when its time was taken.')
  }
  while (plain && stringify.length < 5) {
    const start = performance.now()
    JSON.stringify(plain)
    stringify.push(performance.now() - start)
  }
  return { changes: changes.slice(WARM_UPS), stringify }
}

declare global {
  const snapshotProbe: typeof timeChanges
}

Object.assign(window, { snapshotProbe: timeChanges })
