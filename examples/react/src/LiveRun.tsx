// Shows a run as its events arrive, and says which row is selected.

import { useEffect, useRef, useState } from 'react'
import type { Row } from 'sublane'
import type { SublaneView } from 'sublane/element'
import 'sublane/element'

export function LiveRun({ address }: { address: string }) {
  const view = useRef<SublaneView>(null)
  const [selected, setSelected] = useState<Row | null>(null)

  useEffect(() => {
    const source = new EventSource(address)
    source.onmessage = ({ data }) => view.current?.appendEvents(data)
    source.addEventListener('end', () => source.close())
    return () => source.close()
  }, [address])

  return (
    <main>
      {/* The key gives another run an element of its own. */}
      <sublane-view
        key={address}
        ref={view}
        style={{ height: '80vh' }}
        onsublane-select={event => setSelected(event.detail)}
      />
      <output>{selected ? `Row ${selected.index} is selected.` : 'Select a row.'}</output>
    </main>
  )
}
