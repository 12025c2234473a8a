//! The Mann-Whitney test, two-sided at 5%. It asks only for the order of the values, so one very slow run cannot sway it.

const LEVEL: f64 = 0.05;
/// With fewer on each side, no order is rare enough.
pub(super) const FEWEST_RUNS: usize = 4;
/// With more values than this, their rank sum is taken to be normal.
const MOST_COUNTED_EXACTLY: usize = 60;
/// How many standard deviations leave [`LEVEL`] in the two tails of a normal distribution.
const NORMAL_LIMIT: f64 = 1.96;

/// Whether the `higher` values rank above the `lower` ones by more than chance would put them, in either direction.
pub(super) fn ranks_above(higher: &[f64], lower: &[f64]) -> bool {
    let ranks = doubled_ranks(&[higher, lower].concat());
    let sum: usize = ranks[..higher.len()].iter().sum();
    let expected_sum = higher.len() * (ranks.len() + 1);
    if sum <= expected_sum {
        return false;
    }
    let distance = sum - expected_sum;
    if ranks.len() > MOST_COUNTED_EXACTLY {
        return distance as f64 > NORMAL_LIMIT * deviation_of_sum(&ranks, higher.len());
    }
    let ways = ways_by_sum(&ranks, higher.len());
    let as_far = ways.iter().enumerate().filter(|(other_sum, _)| other_sum.abs_diff(expected_sum) >= distance);
    let ways_as_far: f64 = as_far.map(|(_, ways)| ways).sum();
    ways_as_far <= LEVEL * ways.iter().sum::<f64>()
}

/// Equal values share the mean of their ranks, which is a whole number once it is doubled.
fn doubled_ranks(values: &[f64]) -> Vec<usize> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let doubled_rank = |value: &f64| {
        let first = sorted.partition_point(|other| other < value) + 1;
        let last = sorted.partition_point(|other| other <= value);
        first + last
    };
    values.iter().map(doubled_rank).collect()
}

/// For each sum, in how many ways `count` of the ranks make it.
fn ways_by_sum(ranks: &[usize], count: usize) -> Vec<f64> {
    let greatest_sum: usize = ranks.iter().sum();
    let mut ways = vec![vec![0.0; greatest_sum + 1]; count + 1];
    ways[0][0] = 1.0;
    for &rank in ranks {
        for chosen in (1..=count).rev() {
            for sum in rank..=greatest_sum {
                ways[chosen][sum] += ways[chosen - 1][sum - rank];
            }
        }
    }
    ways.swap_remove(count)
}

/// The standard deviation of the sum of `count` of the ranks, drawn at random.
fn deviation_of_sum(ranks: &[usize], count: usize) -> f64 {
    let all = ranks.len() as f64;
    let drawn = count as f64;
    let mean = all + 1.0;
    let variance = ranks.iter().map(|rank| (*rank as f64 - mean).powi(2)).sum::<f64>() / all;
    (variance * drawn * (all - drawn) / (all - 1.0)).sqrt()
}
