// A chat beside the two views. All three show one run, and share one selection.

import { type FormEvent, useRef, useState } from 'react'
import type { SublaneEventMap, SublaneTrajectory, SublaneWaterfall } from 'sublane/views'
import 'sublane/views'
import { answer } from './agent'
import { Chat } from './Chat'
import { EMPTY_RUN } from './run'

export function Client() {
  const [run, setRun] = useState(EMPTY_RUN)
  const [selectedId, setSelectedId] = useState<string | null>(null)
  const trajectory = useRef<SublaneTrajectory>(null)
  const waterfall = useRef<SublaneWaterfall>(null)

  // `select` fires no event, so the panes cannot set each other off.
  function onChatSelect(callId: string) {
    setSelectedId(callId)
    trajectory.current?.select(callId)
    waterfall.current?.select(callId)
  }

  function onViewSelect({ target, detail: row }: SublaneEventMap['sublane-select']) {
    setSelectedId(row && 'callId' in row ? row.callId : null)
    const otherView = target === trajectory.current ? waterfall : trajectory
    otherView.current?.select(row?.index ?? null)
  }

  function send(event: FormEvent<HTMLFormElement>) {
    event.preventDefault()
    const prompt = String(new FormData(event.currentTarget).get('prompt'))
    const turn = Object.keys(run.codeDispatches).length + 1
    void answer(prompt, turn, setRun)
  }

  return (
    <main>
      <section className="chat" aria-label="Chat">
        <Chat run={run} selectedId={selectedId} onSelect={onChatSelect} />
        <form onSubmit={send}>
          <input name="prompt" aria-label="Prompt" defaultValue="Check the project" required />
          <button disabled={run.running}>Send</button>
        </form>
      </section>
      <sublane-trajectory ref={trajectory} immutable snapshot={run} onsublane-select={onViewSelect} />
      <sublane-waterfall ref={waterfall} immutable scale="dispatch" snapshot={run} onsublane-select={onViewSelect} />
    </main>
  )
}
