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

type Listeners = { [Name in keyof SublaneEventMap as `on${Name}`]?: (event: SublaneEventMap[Name]) => void }
type SharedProperty = 'snapshot' | 'immutable' | 'hasMore' | 'theme'
type Ref<Element> = { current: Element | null } | ((element: Element | null) => void) | null

/** React's own props are taken from `Tags`, so that this file compiles in a project that has no React. */
type ReactProps<Tags, Element, Property extends keyof Element> = Omit<Tags['div' & keyof Tags], 'ref'> &
  Partial<Pick<Element, Property>> &
  Listeners & { ref?: Ref<Element> }

declare module 'react' {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- React declares its JSX types in this namespace.
  namespace JSX {
    interface IntrinsicElements {
      'sublane-trajectory': ReactProps<IntrinsicElements, SublaneTrajectory, SharedProperty>
      'sublane-waterfall': ReactProps<IntrinsicElements, SublaneWaterfall, SharedProperty | 'scale'>
    }
  }
}

define('sublane-trajectory', SublaneTrajectory)
define('sublane-waterfall', SublaneWaterfall)
