//! The arithmetic of a virtual list: which rows are drawn, and where they stand in the element that scrolls.

use std::ops::Range;

/// Browsers cap an element's height, Firefox at 17 million pixels, and lose precision well before that. A longer
/// list is compressed to this height, so that one pixel of scrolling stands for several.
const MAX_CANVAS_HEIGHT: f64 = 4_000_000.0;
/// How many rows are drawn out of view, on either side.
const ROWS_BEYOND_VIEW: usize = 4;

/// A list's size and how far it is scrolled. All lengths are in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ListGeometry {
    pub row_count: usize,
    pub row_height: f64,
    pub viewport_height: f64,
    /// The height of what scrolls with the list, above its first row.
    pub lead: f64,
    /// How far the list is scrolled, as if every row were drawn.
    pub offset: f64,
}

impl ListGeometry {
    fn height_of_all_rows(self) -> f64 {
        self.row_count as f64 * self.row_height
    }

    /// The height of the element that holds the rows.
    pub fn canvas_height(self) -> f64 {
        self.height_of_all_rows().min(MAX_CANVAS_HEIGHT)
    }

    /// Whether the rows are taller than the canvas can be.
    pub fn is_compressed(self) -> bool {
        self.height_of_all_rows() > MAX_CANVAS_HEIGHT
    }

    /// How many pixels of rows one pixel of scrolling stands for.
    fn compression(self) -> f64 {
        if !self.is_compressed() {
            return 1.0;
        }
        (self.height_of_all_rows() - self.viewport_height) / (MAX_CANVAS_HEIGHT - self.viewport_height)
    }

    /// The offset at which the last row is at the bottom.
    pub fn furthest_offset(self) -> f64 {
        (self.lead + self.height_of_all_rows() - self.viewport_height).max(0.0)
    }

    /// Where the scroll bar stands.
    pub fn scroll_top(self) -> f64 {
        let within_header = self.offset.min(self.lead);
        let within_rows = self.offset - within_header;
        (within_header + within_rows / self.compression()).round()
    }

    /// The offset that a position of the scroll bar stands for.
    pub fn offset_at(self, scroll_top: f64) -> f64 {
        let within_header = scroll_top.min(self.lead);
        let within_rows = scroll_top - within_header;
        within_header + within_rows * self.compression()
    }

    /// The range may reach one past the last row. It always fills the viewport, since the lead may have shrunk.
    pub fn rows_in_view(self) -> Range<usize> {
        let top = (self.offset.min(self.furthest_offset()) - self.lead).max(0.0);
        let first = (top / self.row_height) as usize;
        let last = ((top + self.viewport_height) / self.row_height) as usize;
        first..last + 1
    }

    /// The rows in view, and a few on either side.
    pub fn drawn_rows(self) -> Range<usize> {
        let in_view = self.rows_in_view();
        let start = in_view.start.saturating_sub(ROWS_BEYOND_VIEW);
        let end = (in_view.end + ROWS_BEYOND_VIEW).min(self.row_count);
        start..end
    }

    /// How far down the canvas the first drawn row stands.
    pub fn first_drawn_top(self) -> f64 {
        let top = self.drawn_rows().start as f64 * self.row_height;
        if self.is_compressed() { (self.scroll_top() + top - self.offset).round() } else { top }
    }
}
