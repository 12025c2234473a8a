//! What later turns paid to carry earlier ones, and where a new session would have saved the most.

use crate::derive::Run;
use crate::derive::profile::context_list::{ContextList, InputPayment, PieceKind};
use crate::derive::profile::tree::ProfileMeasure;
use crate::snapshot::NodeId;

/// Of more turns than this, only some are tried for a new session.
const MOST_TURNS_TRIED: usize = 100;

/// What one of the root's requests paid for its input.
pub(super) struct TurnPayment {
    turn: NodeId,
    is_first_of_turn: bool,
    input: InputPayment,
    /// Offsets in the list of pieces.
    setup_end: u64,
    earlier_turns_end: u64,
}

impl TurnPayment {
    pub fn of(run: Run, request: NodeId, input: InputPayment, list: &ContextList, last: Option<&Self>) -> Self {
        let outline = run.outline();
        let turn = outline[request].turn;
        let is_earlier = |node: NodeId| outline[node].position < outline[turn].position;
        Self {
            turn,
            is_first_of_turn: last.is_none_or(|last| last.turn != turn),
            input,
            setup_end: list.setup_size(),
            earlier_turns_end: list
                .size_while(|piece| piece.kind == PieceKind::Setup || piece.cause.node.is_some_and(is_earlier)),
        }
    }

    /// What was spent on the pieces from the setup's end to an offset.
    fn spent_up_to(&self, end: u64) -> CarriedAmount {
        CarriedAmount {
            usd: self.input.usd_between(self.setup_end, end),
            tokens: end.saturating_sub(self.setup_end) as f64,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CarriedAmount {
    usd: f64,
    tokens: f64,
}

impl CarriedAmount {
    fn add(&mut self, other: Self) {
        self.usd += other.usd;
        self.tokens += other.tokens;
    }

    pub fn in_measure(self, measure: ProfileMeasure) -> f64 {
        if measure == ProfileMeasure::Cost { self.usd } else { self.tokens }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CarriedTurns {
    /// What the requests paid for the turns before their own.
    pub total: CarriedAmount,
    pub best_turn: NodeId,
    /// What was paid from that turn on for the turns before it.
    pub saving: CarriedAmount,
}

impl CarriedTurns {
    pub(super) fn of(payments: &[TurnPayment]) -> Option<Self> {
        let mut total = CarriedAmount::default();
        for payment in payments {
            total.add(payment.spent_up_to(payment.earlier_turns_end));
        }
        let turn_starts: Vec<usize> = (0..payments.len()).filter(|index| payments[*index].is_first_of_turn).collect();
        let tried = turn_starts.iter().step_by(turn_starts.len() / MOST_TURNS_TRIED + 1);
        let options =
            tried.map(|start| Self { total, best_turn: payments[*start].turn, saving: saving(&payments[*start..]) });
        let best = options.max_by(|first, second| {
            first.saving.usd.total_cmp(&second.saving.usd).then(first.saving.tokens.total_cmp(&second.saving.tokens))
        })?;
        (total.tokens > 0.0).then_some(best)
    }
}

/// What some payments spent on the turns before the first of them.
fn saving(payments: &[TurnPayment]) -> CarriedAmount {
    let mut saved = CarriedAmount::default();
    let mut end = u64::MAX;
    for payment in payments {
        // A compaction leaves less of those turns, and what it leaves never grows again.
        end = end.min(payment.earlier_turns_end);
        saved.add(payment.spent_up_to(end));
    }
    saved
}
