//! Works out, in the background, figures that read every row. The work is done on a frozen copy of the run.

use super::open_run::OpenRun;
use super::timing::{BrowserClock, Task, next_paint};
use leptos::prelude::*;
use sublane_core::derive::Run;
use sublane_core::pace::{Clock, Pace};
use sublane_core::read::RunId;

/// While events arrive, the work is done again no more often than this.
const SHORTEST_REST_MILLISECONDS: u32 = 400;
/// A rest is also this many times as long as the work before it, so the work takes at most a fifth of the time.
const REST_TO_WORK_RATIO: u32 = 4;

#[derive(Clone, PartialEq)]
struct RunQuestion<Question> {
    run_id: RunId,
    question: Question,
}

/// The answer to a question about the run on show: `None` while nothing is asked, and until the first is ready.
pub fn use_analysis<Question, Answer>(
    run: OpenRun,
    question: impl Fn() -> Option<Question> + Send + Sync + 'static,
    work: impl AsyncFn(Run, &Question, &Pace) -> Answer + Copy + 'static,
) -> ReadSignal<Option<Answer>>
where
    Question: Clone + PartialEq + Send + Sync + 'static,
    Answer: Send + Sync + 'static,
{
    let (answer, set_answer) = signal(None);
    let last_run_id = StoredValue::new(None);
    let asked = Memo::new(move |_| {
        let question = question()?;
        if run.is_loading.get() {
            return None;
        }
        Some(RunQuestion { run_id: run.id.get(), question })
    });
    Effect::new(move |_: Option<Option<Task>>| {
        let asked = asked.get();
        let run_id = asked.as_ref().map(|asked| asked.run_id);
        // Another run's answer would be false for this one, even for a moment.
        if last_run_id.get_value() != run_id {
            last_run_id.set_value(run_id);
            set_answer.set(None);
        }
        let question = asked?.question;
        Some(Task::spawn(keep_answering(run, question, work, set_answer)))
    });
    answer
}

/// Answers again whenever the run has changed, until the session is gone.
async fn keep_answering<Question, Answer: Send + Sync + 'static>(
    run: OpenRun,
    question: Question,
    work: impl AsyncFn(Run, &Question, &Pace) -> Answer,
    set_answer: WriteSignal<Option<Answer>>,
) {
    // The rows are drawn first.
    next_paint().await;
    let mut answered_revision = None;
    while let Some(revision) = untrack(|| run.try_published(|published| published.revision)) {
        let began = BrowserClock.milliseconds();
        if answered_revision != Some(revision) {
            answered_revision = Some(revision);
            let frozen = run.freeze_now();
            let pace = Pace::in_background(&BrowserClock);
            let answer = work(frozen.as_run(), &question, &pace).await;
            set_answer.try_set(Some(answer));
        }
        let work_milliseconds = (BrowserClock.milliseconds() - began) as u32;
        let rest_milliseconds = SHORTEST_REST_MILLISECONDS.max(REST_TO_WORK_RATIO * work_milliseconds);
        BrowserClock.sleep(rest_milliseconds).await;
    }
}
