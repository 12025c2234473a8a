//! The components' style sheets. A view that stands alone links only the first.

use super::browser::{adopt_style_sheet, style_sheet};
use web_sys::{CssStyleSheet, Node};

const VIEW_STYLES: &str = concat!(
    include_str!("../../style/theme.css"),
    include_str!("../../style/frame.css"),
    include_str!("../../style/rows.css"),
    include_str!("../../style/waterfall.css"),
);

const PANEL_STYLES: &str = concat!(
    include_str!("../../style/panel.css"),
    include_str!("../../style/content.css"),
    include_str!("../../style/answers.css"),
    include_str!("../../style/profile.css"),
);

thread_local! {
    static VIEW_SHEET: Option<CssStyleSheet> = style_sheet(VIEW_STYLES);
    static PANEL_SHEET: Option<CssStyleSheet> = style_sheet(PANEL_STYLES);
}

pub(super) fn adopt_view_styles(root: &Node) {
    if let Some(sheet) = VIEW_SHEET.with(Clone::clone) {
        adopt_style_sheet(root, sheet);
    }
}

pub(super) fn adopt_all_styles(root: &Node) {
    adopt_view_styles(root);
    if let Some(sheet) = PANEL_SHEET.with(Clone::clone) {
        adopt_style_sheet(root, sheet);
    }
}
