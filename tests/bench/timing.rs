//! Samples, and the table that they are printed in.

use std::time::{Duration, Instant};

/// How long each of many runs took.
#[derive(Default)]
pub struct Samples(Vec<Duration>);

impl Samples {
    /// Times `work`, after a tenth as many runs to warm up.
    pub fn of(runs: usize, mut work: impl FnMut()) -> Samples {
        (0..runs / 10).for_each(|_| work());
        let mut samples = Samples::default();
        (0..runs).for_each(|_| samples.time(&mut work));
        samples
    }

    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        self.0.push(started.elapsed());
        result
    }

    pub fn median(&self) -> Duration {
        self.percentile(50)
    }

    /// How many times as long as `other` this takes, by medians.
    pub fn over(&self, other: &Samples) -> f64 {
        self.median().div_duration_f64(other.median())
    }

    pub fn print(&self, path: &str, note: &str) {
        println!(
            "{path:58} {:>10.1?} {:>10.1?}  {note}",
            self.median(),
            self.percentile(99)
        );
    }

    fn percentile(&self, percent: usize) -> Duration {
        let mut sorted = self.0.clone();
        sorted.sort_unstable();
        sorted[sorted.len() * percent / 100]
    }
}

impl FromIterator<Duration> for Samples {
    fn from_iter<I: IntoIterator<Item = Duration>>(durations: I) -> Samples {
        Samples(durations.into_iter().collect())
    }
}

pub fn print_heading() {
    println!("{:58} {:>10} {:>10}", "path", "p50", "p99");
}
