//! The rows of one of the page's tables. Only those in view exist.

use leptos::html::Div;
use leptos::prelude::*;
use std::ops::Range;
use sublane::view::virtual_scroll::{
    UserScroll, ViewportSize, VirtualScroll, drawn_rows_transform, use_virtual_scroll,
};
use sublane_core::present::list_geometry::ListGeometry;

/// In pixels. The styles read this height from `--_row`.
pub(super) const TABLE_ROW_HEIGHT: f64 = 32.0;

/// The index of the first row in `aria-rowindex`, which counts from 1 and includes the header.
pub(super) const FIRST_ARIA_ROW_INDEX: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct VirtualRows {
    scroller: NodeRef<Div>,
    canvas: NodeRef<Div>,
    /// The height of what scrolls with the table, above its first row.
    height_above_rows: RwSignal<f64>,
    /// How far the table is scrolled, in pixels. Setting it scrolls.
    pub offset: RwSignal<f64>,
    pub geometry: Memo<ListGeometry>,
    pub drawn: Memo<Range<usize>>,
}

impl VirtualRows {
    pub fn new(scroller: NodeRef<Div>, offset: RwSignal<f64>, row_count: Signal<usize>) -> Self {
        let canvas = NodeRef::new();
        let height_above_rows = RwSignal::new(0.0);
        let viewport_height = RwSignal::new(0.0);
        let geometry = Memo::new(move |_| ListGeometry {
            row_count: row_count.get(),
            row_height: TABLE_ROW_HEIGHT,
            viewport_height: viewport_height.get(),
            lead: height_above_rows.get(),
            offset: offset.get(),
        });
        let drawn = Memo::new(move |_| geometry.get().drawn_rows());
        let rows = Self { scroller, canvas, height_above_rows, offset, geometry, drawn };

        let on_resize = Callback::new(move |size: ViewportSize| {
            // A hidden table keeps its rows, so that the focus can return to one.
            if size.height > 0.0 {
                rows.measure_height_above_rows();
                viewport_height.set(size.height);
            }
        });
        let on_scroll = Callback::new(move |scroll: UserScroll| {
            rows.measure_height_above_rows();
            offset.set(scroll.offset);
        });
        use_virtual_scroll(VirtualScroll { scroller, canvas, geometry: geometry.into(), on_resize, on_scroll });
        rows
    }

    /// Puts a row at the top, or as near to it as the table can scroll.
    pub fn scroll_to_row(self, row: usize) {
        self.measure_height_above_rows();
        let geometry = self.geometry.get_untracked();
        let offset = geometry.lead + row as f64 * TABLE_ROW_HEIGHT;
        self.offset.set(offset.min(geometry.furthest_offset()));
    }

    fn measure_height_above_rows(self) {
        let Some(scroller) = self.scroller.get_untracked() else { return };
        let Some(canvas) = self.canvas.get_untracked() else { return };
        let distance_on_screen = canvas.get_bounding_client_rect().top() - scroller.get_bounding_client_rect().top();
        let height = distance_on_screen + f64::from(scroller.scroll_top());
        self.height_above_rows.set(height.round());
    }
}

/// The children are the drawn rows.
#[component]
pub(super) fn RowGroup(rows: VirtualRows, children: Children) -> impl IntoView {
    let transform = move || drawn_rows_transform(rows.geometry.get());
    view! {
        <div role="rowgroup" class="sl-canvas" node_ref=rows.canvas>
            <div role="none" style:transform=transform>{children()}</div>
        </div>
    }
}
