// Gives <sublane-view> its types in JSX.

import type { DetailedHTMLProps, HTMLAttributes } from 'react'
import type { SublaneEventMap, SublaneView } from 'sublane/element'

type Properties = Partial<Pick<SublaneView, 'src' | 'tab' | 'scale' | 'theme' | 'snapshot' | 'hasMore'>>
type Listeners = { [Name in keyof SublaneEventMap as `on${Name}`]?: (event: SublaneEventMap[Name]) => void }

declare module 'react/jsx-runtime' {
  namespace JSX {
    interface IntrinsicElements {
      'sublane-view': DetailedHTMLProps<HTMLAttributes<SublaneView>, SublaneView> & Properties & Listeners
    }
  }
}
