//! Samples, and the table that they are printed in.

use std::time::{Duration, Instant};

/// How long each of many runs took, and the most memory that one needed.
#[derive(Default)]
pub struct Samples {
    times: Vec<Duration>,
    mebibytes: Option<f64>,
}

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
        self.times.push(started.elapsed());
        result
    }

    pub fn with_memory(self, mebibytes: f64) -> Samples {
        Samples {
            mebibytes: Some(mebibytes),
            ..self
        }
    }

    pub fn median(&self) -> Duration {
        self.percentile(50)
    }

    pub fn percentile(&self, percent: usize) -> Duration {
        let mut sorted = self.times.clone();
        sorted.sort_unstable();
        sorted[sorted.len() * percent / 100]
    }

    /// How many times as long as `other` this takes, by medians.
    pub fn over(&self, other: &Samples) -> f64 {
        self.median().div_duration_f64(other.median())
    }

    pub fn print(&self, path: &str, note: &str) {
        let memory = self.mebibytes.map(|peak| format!("{peak:.1} MiB"));
        println!(
            "{path:56} {:>9.2?} {:>9.2?} {:>10}  {note}",
            self.median(),
            self.percentile(99),
            memory.unwrap_or_default()
        );
    }
}

impl FromIterator<Duration> for Samples {
    fn from_iter<I: IntoIterator<Item = Duration>>(times: I) -> Samples {
        Samples {
            times: times.into_iter().collect(),
            mebibytes: None,
        }
    }
}

pub fn print_heading() {
    println!("{:56} {:>9} {:>9} {:>10}", "path", "p50", "p99", "memory");
}

/// A figure beside the goal that it should not pass, as in `3.10 × /bin/true (goal 3.75)`.
pub fn at_most(figure: f64, unit: &str, goal: f64) -> String {
    against(figure, unit, goal, figure <= goal)
}

/// A figure beside the goal that it should reach.
pub fn at_least(figure: f64, unit: &str, goal: f64) -> String {
    against(figure, unit, goal, figure >= goal)
}

fn against(figure: f64, unit: &str, goal: f64, met: bool) -> String {
    let decimals = if figure < 100.0 { 2 } else { 0 };
    let missed = if met { "" } else { ", MISSED" };
    format!("{figure:.decimals$} {unit} (goal {goal}{missed})")
}
