//! The rows that folds and filters leave on show.

use super::messy::messy_log;
use super::properties::seeds;
use super::support::Session;
use crate::derive::Shape;
use crate::present::row_list::{VisibleRows, row_for, row_for_match};
use fastrand::Rng;

#[test]
fn folds_and_filters_leave_what_a_plain_list_does() {
    for seed in seeds(100) {
        let session = Session::of(messy_log(seed).text());
        let mut random = Rng::with_seed(seed);
        let index = &session.index;
        let outline = &session.index.outline;
        for shape in [Shape::TRAJECTORY, Shape::DISPATCH, Shape::CLOCK] {
            let list = session.list(shape);
            let folds = session.keys().into_iter().filter(|_| random.u8(..6) == 0).collect();
            let matches: Vec<u32> = outline.range(None).filter(|_| random.u8(..4) == 0).collect();
            let is_filtered = random.bool();
            let matches = is_filtered.then_some(&matches[..]);
            let shown = VisibleRows::new(&list, session.run(), &folds, matches);
            let is_listed = |id| outline[id].shape.has(shape);
            let hit_rows =
                matches.into_iter().flatten().filter_map(|hit| row_for_match(session.run(), shape, outline.at(*hit)));
            let hit_rows: Vec<_> = hit_rows.collect();
            let holds_hit = |id| hit_rows.iter().any(|row| outline.range(Some(id)).contains(&outline[*row].position));
            let is_kept = |id| hit_rows.contains(&id) || (is_listed(id) && (!is_filtered || holds_hit(id)));
            let is_hidden = |id| {
                session.snapshot.ancestors(id).any(|above| {
                    let row = row_for(session.run(), shape, above);
                    is_listed(row)
                        && outline[row].position < outline[id].position
                        && folds.contains(&outline[above].key)
                })
            };
            let plain: Vec<_> = session.ids().filter(|id| is_kept(*id) && !is_hidden(*id)).collect();
            let rows: Vec<_> = (0..).map_while(|row| shown.get(&list, index, row)).collect();
            assert_eq!(rows, plain, "seed {seed}");
            assert_eq!(shown.len(), plain.len(), "seed {seed}");
            for id in session.ids() {
                assert_eq!(shown.row_of(&list, index, id), plain.iter().position(|row| *row == id), "seed {seed}");
                let before = plain.iter().rposition(|row| outline[*row].position <= outline[id].position);
                assert_eq!(shown.nearest_row(&list, index, id), before.unwrap_or(0), "seed {seed}");
            }
        }
    }
}
