// The client's own chat pane. Each call is a button that selects it.

import { useEffect, useRef } from 'react'
import type { Block, Run, RunNode } from './run'

interface ChatProps {
  run: Run
  selectedId: string | null
  onSelect: (callId: string) => void
}

export function Chat(props: ChatProps) {
  return (
    <div className="messages" role="log">
      {props.run.nodes.map((node, index) => (
        <ChatNode key={index} node={node} {...props} />
      ))}
    </div>
  )
}

function ChatNode({ node, ...props }: ChatProps & { node: RunNode }) {
  if (node.kind === 'user') return <p className="prompt">{node.content[0].text}</p>
  if (node.kind === 'tool-result') return null
  return node.blocks.map((block, index) => <ReplyBlock key={index} block={block} {...props} />)
}

function ReplyBlock({ block, ...props }: ChatProps & { block: Block }) {
  if (block.kind === 'text') return <p>{block.text}</p>
  const subCalls = props.run.codeDispatches[block.callId] ?? []
  return (
    <div className="calls">
      <CallButton callId={block.callId} name={block.name} {...props} />
      {subCalls.map(entry => (
        <CallButton
          key={entry.callId}
          callId={entry.callId}
          name={'call' in entry ? entry.call.name : `${entry.name}…`}
          {...props}
        />
      ))}
    </div>
  )
}

function CallButton({ callId, name, selectedId, onSelect }: ChatProps & { callId: string; name: string }) {
  const button = useRef<HTMLButtonElement>(null)
  const isSelected = callId === selectedId
  useEffect(() => {
    if (isSelected) button.current?.scrollIntoView({ block: 'nearest' })
  }, [isSelected])
  return (
    <button ref={button} type="button" aria-pressed={isSelected} onClick={() => onSelect(callId)}>
      {name}
    </button>
  )
}
