// Opens the page's panels, and waits for their figures.

import type { Viewer } from '../e2e/support/viewer.js'

export const PANELS = ['Time', 'Tokens', 'Changes', 'Inspector'] as const

export type Panel = (typeof PANELS)[number]

const KEYS_TO_OPEN = { Time: ['t'], Tokens: ['u'], Changes: ['m'], Inspector: ['End', 'Enter'] }
const CONTENT_SELECTORS = { Time: '.sl-table', Tokens: '.sl-chart', Changes: '.sl-subject', Inspector: '.sl-facts' }

/** A panel opens before its figures are worked out. */
export async function waitForPanelContent(viewer: Viewer, panel: Panel): Promise<void> {
  await viewer.panel.locator(CONTENT_SELECTORS[panel]).first().waitFor()
}

export async function openPanel(viewer: Viewer, panel: Panel): Promise<void> {
  await viewer.list.focus()
  await viewer.press(...KEYS_TO_OPEN[panel])
  await waitForPanelContent(viewer, panel)
}
