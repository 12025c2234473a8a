// The events that the elements fire.

import { messageOf } from '../errors.js'
import type { Row } from '../report.js'

export type Setting = 'tab' | 'scale' | 'theme' | 'lang'

/** The attribute, property or method that was given a wrong value, or `wasm` if the viewer could not start. */
export type Field =
  Setting | 'src' | 'snapshot' | 'hasMore' | 'prices' | 'load' | 'append' | 'prepend' | 'select' | 'export' | 'wasm'

/** What the elements fire. All bubble, and cross shadow roots. */
export interface SublaneEventMap {
  /** A file or a snapshot is on show. */
  'sublane-load': CustomEvent<{ field: 'src' | 'snapshot' | 'load' }>
  /** A value was refused. The last good view stays. */
  'sublane-error': CustomEvent<{ field: Field; message: string }>
  /** The user changed the selection. Null unless it is a numbered row. */
  'sublane-select': CustomEvent<Row | null>
  /** The user wants older history. */
  'sublane-need-older': CustomEvent<null>
}

declare global {
  // The events bubble, so any element, the document or the window can listen.
  interface GlobalEventHandlersEventMap {
    'sublane-load': SublaneEventMap['sublane-load']
    'sublane-error': SublaneEventMap['sublane-error']
    'sublane-select': SublaneEventMap['sublane-select']
    'sublane-need-older': SublaneEventMap['sublane-need-older']
  }
}

export class EventSender {
  constructor(private readonly element: EventTarget) {}

  /** Fires in a microtask, so that no listener runs during a change, and one added just after it is still called. */
  fire<Name extends keyof SublaneEventMap>(name: Name, detail: SublaneEventMap[Name]['detail']): void {
    queueMicrotask(() => {
      this.element.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true }))
    })
  }

  /** The message names the field once, whether or not the error already does. */
  fireError(field: Field, error: unknown): void {
    const prefix = `${field}: `
    const cause = messageOf(error).replace(prefix, '')
    this.fire('sublane-error', { field, message: prefix + cause })
  }
}
