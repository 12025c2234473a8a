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
const KEPT_PANELS = 4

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

type Show = (parent: HTMLElement, sessionId: string) => () => void

function showSessions(context: Context): Show {
  const host = connectHost(context)
  const locale = localeOf(context)
  const panels = new Map<string, Panel>()
  return (parent, sessionId) => {
    const panel = panels.get(sessionId) ?? new Panel(sessionId, host, locale)
    panels.delete(sessionId)
    panels.set(sessionId, panel)
    for (const oldest of [...panels.keys()].slice(0, -KEPT_PANELS)) panels.delete(oldest)
    try {
      return panel.show(parent)
    } catch (error) {
      return showFailure(error)(parent, sessionId)
    }
  }
}

function showFailure(error: unknown): Show {
  console.error(error)
  return parent => {
    parent.append(createNotice(messageOf(error)))
    return () => parent.replaceChildren()
  }
}

export const inject = CLIENT_SERVICES

export function apply(context: Context): void {
  let show: Show
  try {
    show = showSessions(context)
  } catch (error) {
    show = showFailure(error)
  }
  addTab(context, function SublaneTab({ sessionId }) {
    const root = useRef(null)
    useEffect(() => show(root.current, sessionId), [sessionId])
    return createElement('div', { ...TAB_PROPERTIES, ref: root })
  })
}
