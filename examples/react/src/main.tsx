// Mounts the example.

import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { LiveRun } from './LiveRun'

const root = document.getElementById('root')
if (root) {
  createRoot(root).render(
    <StrictMode>
      <LiveRun address="/events" />
    </StrictMode>,
  )
}
