//! Comparing groups of runs.

use super::log::Log;
use crate::derive::account::Account;
use crate::derive::compare::{ComparedAmount, GroupAmounts, GroupChange, Measure, Noise};
use crate::derive::totals::Totals;
use crate::phrase::Language::English;
use crate::present::comparison::group_writing::write;
use crate::present::comparison::groups::{GroupComparison, GroupRun};
use crate::present::comparison::limit::Limit;
use crate::present::comparison::writing::ComparisonFormat;
use crate::present::terminal::Terminal;

fn noise(base: &[f64], other: &[f64]) -> Noise {
    let exact = |values: &[f64]| GroupAmounts(values.iter().map(|value| Some(ComparedAmount::exact(*value))).collect());
    GroupChange([exact(base), exact(other)]).noise()
}

/// Mostly about 30, and now and then several times that.
fn skewed(random: &mut fastrand::Rng, count: usize) -> Vec<f64> {
    (0..count).map(|_| 30.0 / (1.0 - random.f64()).sqrt()).collect()
}

#[test]
fn at_most_a_twentieth_of_pairs_from_one_distribution_are_called_different() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut count_different = |size| {
        (0..1000).filter(|_| noise(&skewed(&mut random, size), &skewed(&mut random, size)) == Noise::Beyond).count()
    };
    let of_five = count_different(5);
    println!("{of_five} of 1,000 pairs of five were called different");
    assert!((15..=50).contains(&of_five), "{of_five}");
    // Large groups go by the normal distribution, whose rate is 5% itself.
    let of_forty = count_different(40);
    assert!((30..=70).contains(&of_forty), "{of_forty}");
}

#[test]
fn runs_that_take_twice_as_long_and_do_not_overlap_are_always_different() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..1000 {
        let mut runs = || -> Vec<f64> { (0..5).map(|_| f64::from(random.u8(30..40))).collect() };
        let base = runs();
        let doubled: Vec<f64> = runs().iter().map(|time| time * 2.0).collect();
        assert_eq!((noise(&base, &doubled), noise(&doubled, &base)), (Noise::Beyond, Noise::Beyond));
    }
}

#[test]
fn the_test_agrees_with_the_tables_of_critical_values() {
    // For five against five, U is significant up to 2.
    assert_eq!(noise(&[1.0, 2.0, 3.0, 4.0, 7.0], &[5.0, 6.0, 8.0, 9.0, 10.0]), Noise::Beyond);
    assert_eq!(noise(&[1.0, 2.0, 3.0, 4.0, 8.0], &[5.0, 6.0, 7.0, 9.0, 10.0]), Noise::Within);
    assert_eq!(noise(&[1.0; 4], &[2.0; 4]), Noise::Beyond);
    assert_eq!(noise(&[1.0; 9], &[1.0; 9]), Noise::Within);
    assert_eq!(noise(&[1.0; 3], &[2.0; 30]), Noise::TooFewRuns);
}

/// A negative time is that of a run that was cut off then.
fn groups(base: &[i64], other: &[i64]) -> GroupComparison {
    let run = |seconds: &i64| {
        let mut log = Log::begun();
        let end = seconds.abs() * 1000;
        log.call(0, "a", "probe").result(end, "a", "done");
        if *seconds > 0 {
            log.end_step(end).end(end, "completed");
        }
        let session = log.session();
        let account = Account::of(session.run(), None);
        GroupRun { name: String::new(), totals: Totals::of_family(session.run(), None, &account, &Default::default()) }
    };
    GroupComparison::new([base, other].map(|times| times.iter().map(run).collect()))
}

#[test]
fn a_limit_goes_by_the_medians_and_fails_only_beyond_noise() {
    let base = [31, 32, 33, 118, 30];
    for (other, status, words) in [
        (&[130, 131, 132, 133, 134][..], 3, "over the limit, and beyond noise: 32,000 ms → 132,000 ms"),
        (&[29, 34, 35, 36, 200], 0, "within the limit"),
        (&[20, 25, 60, 61, 62], 1, "over the limit, but within noise"),
        (&[60, 61], 3, "too few runs to show noise"),
        (&[29, 30, 31, 32, -1], 0, "within the limit"),
        (&[-29, -30, -31, 32, 33], 1, "bounds leave it open"),
        (&[-130, -131, -132, -133, -134], 3, "beyond noise"),
        (&[-60, -61, -62, -63, -64], 1, "whether it is noise"),
    ] {
        let judgement = Limit { measure: Measure::Time, percent: 20.0 }.judge_groups(&groups(&base, other), English);
        assert_eq!(judgement.verdict as u8, status, "{other:?}: {}", judgement.explanation);
        assert!(judgement.explanation.contains(words), "{other:?}: {}", judgement.explanation);
    }
}

#[test]
fn each_run_is_a_dot_beside_its_groups_median_and_spread() {
    let format = ComparisonFormat::Text(Terminal { has_colour: false });
    let text = write(&groups(&[1, 2, 2, 9], &[20, 21, 25, 30]), ["a".into(), "b".into()], format, English);
    let expected = "Time  21s slower (+1050%), beyond noise
  Base   median  2s  ●2······●·····················  1s to 9s
  Other  median 23s  ···················●●···●····●  20s to 30s
";
    assert!(text.contains(expected), "{text}");
    assert!(text.contains("Tokens  unknown\n"), "{text}");
}
