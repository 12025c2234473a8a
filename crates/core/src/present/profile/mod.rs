//! A profile for people: its words, its flame graph and its table, and the same for a terminal.

pub mod day_chart;
pub mod digest;
pub mod flame;
pub mod recurring;
pub mod run;
pub mod table;
mod words;
pub mod work_table;

pub use words::{
    amount_text, branch_label, kind_label, measure_label, nothing_measured, percent, rate_lines, total_text,
};
