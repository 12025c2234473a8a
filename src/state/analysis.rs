//! Figures that read every row. They are worked out on a copy of the run, which later events leave alone.

use super::open_run::OpenRun;
use super::timing::{BrowserClock, Task, painted};
use leptos::prelude::*;
use sublane_core::derive::Run;
use sublane_core::pace::{Clock, Pace};

/// While events arrive, the work is done again no more often than this, and takes at most a fifth of the time.
const REST_MILLISECONDS: u32 = 400;

/// The answer to a question about the run on show. It is `None` while nothing is asked, and until the first is ready.
pub fn analysed<Question, Answer>(
    run: OpenRun,
    question: impl Fn() -> Option<Question> + Send + Sync + 'static,
    work: impl AsyncFn(Run, &Question, &Pace) -> Answer + Copy + 'static,
) -> ReadSignal<Option<Answer>>
where
    Question: Clone + PartialEq + Send + Sync + 'static,
    Answer: Send + Sync + 'static,
{
    let (answer, set_answer) = signal(None);
    let answered_run = StoredValue::new(None);
    let question =
        Memo::new(move |_| question().filter(|_| !run.is_loading.get()).map(|question| (run.id.get(), question)));
    Effect::new(move |_: Option<Option<Task>>| {
        let asked = question.get();
        // Another run's answer would be false for this one, even for a moment.
        if answered_run.try_update_value(|last| std::mem::replace(last, asked.as_ref().map(|(run, _)| *run)))
            != Some(asked.as_ref().map(|(run, _)| *run))
        {
            set_answer.set(None);
        }
        let (_, question) = asked?;
        Some(Task::spawn(async move {
            // The rows come first.
            painted().await;
            let mut answered = None;
            while let Some(revision) = untrack(|| run.try_published(|published| published.revision)) {
                let began = BrowserClock.milliseconds();
                if answered.replace(revision) != Some(revision) {
                    let (snapshot, index) = run.copy();
                    set_answer.try_set(Some(
                        work(
                            Run { snapshot: &snapshot, index: &index },
                            &question,
                            &Pace::in_background(&BrowserClock),
                        )
                        .await,
                    ));
                }
                BrowserClock.sleep(REST_MILLISECONDS.max(4 * (BrowserClock.milliseconds() - began) as u32)).await;
            }
        }))
    });
    answer
}
