//! The stand-alone page.

fn main() {
    sublane::__run_page();
}
