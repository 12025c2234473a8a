// The client half: the Sublane tab.

import 'sublane/element'
import { addTab, CLIENT_SERVICES, connectHost, localeOf } from '../dsh/client.js'
import type { Context } from '../dsh/context.js'
import { messageOf } from '../protocol.js'
import { createNotice, Panel } from './panel.js'

interface React {
  createElement(tag: string, properties: object): unknown
  useRef(initial: null): { current: HTMLElement }
  useEffect(effect: () => () => void, dependencies: unknown[]): void
}

// eslint-disable-next-line @typescript-eslint/no-require-imports -- React is lent by dsh's loader, and is no dependency.
const { createElement, useEffect, useRef } = require('react') as React

/** How many sessions keep their folds, selection and place. */
const MAX_PANELS = 4

/** dsh's message box floats over the bottom of the tab. */
const TAB_PROPERTIES = {
  'data-conversation-composer-overlay': '',
  style: {
    display: 'flex',
    flexDirection: 'column',
    height: '100%',
    boxSizing: 'border-box',
    paddingBottom: 'calc(var(--dsh-composer-height, 152px) + 8px)',
  },
}

/** Fills `parent` until the returned function is called. */
type ShowSession = (parent: HTMLElement, sessionId: string) => () => void

function connectPanels(context: Context): ShowSession {
  const host = connectHost(context)
  const locale = localeOf(context)
  const panels = new Map<string, Panel>()
  return (parent, sessionId) => {
    const panel = panels.get(sessionId) ?? new Panel(sessionId, host, locale)
    keepRecent(panels, sessionId, panel)
    try {
      return panel.show(parent)
    } catch (error) {
      console.error(error)
      return showFailure(parent, error)
    }
  }
}

/** Makes a panel the most recent, and drops the least recent if there are too many. */
function keepRecent(panels: Map<string, Panel>, sessionId: string, panel: Panel): void {
  panels.delete(sessionId)
  panels.set(sessionId, panel)
  const oldIds = [...panels.keys()].slice(0, -MAX_PANELS)
  for (const oldId of oldIds) panels.delete(oldId)
}

function showFailure(parent: HTMLElement, error: unknown): () => void {
  parent.append(createNotice(messageOf(error)))
  return () => parent.replaceChildren()
}

export const inject = CLIENT_SERVICES

export function apply(context: Context): void {
  let show: ShowSession
  try {
    show = connectPanels(context)
  } catch (error) {
    console.error(error)
    show = parent => showFailure(parent, error)
  }
  addTab(context, function SublaneTab({ sessionId }) {
    const root = useRef(null)
    useEffect(() => show(root.current, sessionId), [sessionId])
    return createElement('div', { ...TAB_PROPERTIES, ref: root })
  })
}
