//! Which rows a virtual list draws, and where.

use crate::present::list_geometry::ListGeometry;

fn list(row_count: usize, lead: f64, offset: f64) -> ListGeometry {
    ListGeometry { row_count, row_height: 32.0, viewport_height: 320.0, lead, offset }
}

/// Where a row's top is on the screen, from the top of the viewport.
fn on_screen(list: ListGeometry, row: usize) -> f64 {
    let below_first_drawn = (row - list.drawn_rows().start) as f64 * list.row_height;
    list.lead + list.first_drawn_top() + below_first_drawn - list.scroll_top()
}

#[test]
fn the_rows_in_view_are_drawn_with_four_on_either_side() {
    assert_eq!(list(1000, 0.0, 3200.0).drawn_rows(), 96..115);
    assert_eq!(list(1000, 160.0, 0.0).drawn_rows(), 0..15);
    assert_eq!(list(3, 0.0, 0.0).drawn_rows(), 0..3);
    assert_eq!(list(0, 0.0, 0.0).drawn_rows(), 0..0);
}

#[test]
fn a_list_that_has_shrunk_draws_its_last_rows() {
    assert_eq!(list(20, 0.0, 3200.0).drawn_rows(), 6..20);
}

#[test]
fn a_compressed_list_reaches_its_last_row_and_leaves_its_lead_alone() {
    let at_top = list(1_000_000, 500.0, 200.0);
    assert!(at_top.is_compressed());
    assert_eq!(on_screen(at_top, 0), 300.0);

    let end_of_bar = at_top.lead + at_top.canvas_height() - at_top.viewport_height;
    let at_end = ListGeometry { offset: at_top.offset_at(end_of_bar), ..at_top };
    assert_eq!(at_end.scroll_top(), end_of_bar);
    assert_eq!(on_screen(at_end, 999_999), 320.0 - 32.0);
}
