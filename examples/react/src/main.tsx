// Mounts the example.

import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { Client } from './Client'

const root = document.getElementById('root')
if (root) {
  createRoot(root).render(
    <StrictMode>
      <Client />
    </StrictMode>,
  )
}
