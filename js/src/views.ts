// Defines <sublane-trajectory> and <sublane-waterfall>. Where there is no DOM, importing this does nothing.

import { BackendLoader } from './element/backend.js'
import { define, type Scale, SublaneElement, type Theme } from './element/base.js'
import type { Field, SublaneEventMap } from './element/events.js'
import type { SelectTarget } from './element/jobs.js'
import type { Row } from './report.js'
import type { Snapshot } from './snapshot.js'

export type { Field, Row, Scale, SelectTarget, Snapshot, SublaneEventMap, Theme }

const trajectoryLoader = new BackendLoader(async () => (await import('./element/views-wasm.js')).trajectory)
const waterfallLoader = new BackendLoader(async () => (await import('./element/views-wasm.js')).waterfall)

/** Shows a host's snapshot as a numbered ledger. */
export class SublaneTrajectory extends SublaneElement {
  static readonly observedAttributes = ['theme', 'lang']

  constructor() {
    super(trajectoryLoader, [])
  }
}

/** Shows a host's snapshot as time lanes. */
export class SublaneWaterfall extends SublaneElement {
  static readonly observedAttributes = ['scale', 'theme', 'lang']

  constructor() {
    super(waterfallLoader, ['scale'])
  }

  /** The Waterfall's scale, which the user can change too. Null until one is chosen. */
  get scale(): Scale | null {
    return this.currentScale()
  }
  set scale(value: Scale | null | undefined) {
    this.reflect('scale', value)
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'sublane-trajectory': SublaneTrajectory
    'sublane-waterfall': SublaneWaterfall
  }
}

// Only a comment of this form is kept in the package's types, where it serves a project that has no React.
// eslint-disable-next-line @typescript-eslint/ban-ts-comment
/** @ts-ignore React is optional. */
type ReactAttributes<Element> = import('react').HTMLAttributes<Element> & import('react').ClassAttributes<Element>
type Listeners = { [Name in keyof SublaneEventMap as `on${Name}`]?: (event: SublaneEventMap[Name]) => void }
type SharedProperty = 'snapshot' | 'immutable' | 'hasMore' | 'theme'
type ReactProps<Element, Property extends keyof Element> = ReactAttributes<Element> &
  Partial<Pick<Element, Property>> &
  Listeners

declare module 'react' {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- React declares its JSX types in this namespace.
  namespace JSX {
    interface IntrinsicElements {
      'sublane-trajectory': ReactProps<SublaneTrajectory, SharedProperty>
      'sublane-waterfall': ReactProps<SublaneWaterfall, SharedProperty | 'scale'>
    }
  }
}

define('sublane-trajectory', SublaneTrajectory)
define('sublane-waterfall', SublaneWaterfall)
