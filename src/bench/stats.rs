//! Means and ratios of timed samples, with 95% confidence intervals from Student's t.

use std::fmt;

use statrs::distribution::{ContinuousCDF, StudentsT};

/// A value and its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The best guess.
    pub value: f64,
    /// The lower and the upper end.
    pub interval: [f64; 2],
}

fn mean(samples: &[f64]) -> f64 {
    samples.iter().sum::<f64>() / samples.len() as f64
}

/// The variance of the samples' mean, and its degrees of freedom. One sample has neither.
fn variance_of_mean(samples: &[f64]) -> Option<(f64, f64)> {
    let (mean, count) = (mean(samples), samples.len() as f64);
    let squares: f64 = samples.iter().map(|sample| (sample - mean).powi(2)).sum();
    (count > 1.0).then(|| (squares / (count - 1.0) / count, count - 1.0))
}

/// Half the width of the interval.
fn margin(variance: f64, freedom: f64) -> Option<f64> {
    if variance == 0.0 {
        return Some(0.0);
    }
    Some(StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(0.975) * variance.sqrt())
}

impl Estimate {
    /// The mean of two or more samples of a quantity that is never negative.
    pub fn mean(samples: &[f64]) -> Option<Self> {
        let (value, (variance, freedom)) = (mean(samples), variance_of_mean(samples)?);
        let margin = margin(variance, freedom)?;
        Some(Self { value, interval: [(value - margin).max(0.0), value + margin] })
    }

    /// The ratio of the means of independent samples. The interval is that of the logarithm, by
    /// the delta method, with Welch's degrees of freedom.
    pub fn ratio(above: &[f64], below: &[f64]) -> Option<Self> {
        let relative = |samples: &[f64]| {
            let (variance, freedom) = variance_of_mean(samples)?;
            Some((variance / mean(samples).powi(2), freedom))
        };
        let ((a, a_freedom), (b, b_freedom)) = (relative(above)?, relative(below)?);
        let freedom = (a + b).powi(2) / (a * a / a_freedom + b * b / b_freedom);
        Self::around(mean(above) / mean(below), margin(a + b, freedom)?)
    }

    /// The ratio of the means of samples that were taken in pairs. Whatever slowed both halves of
    /// a pair alike cancels.
    pub fn paired_ratio(above: &[f64], below: &[f64]) -> Option<Self> {
        let (a, b) = (mean(above), mean(below));
        let residuals: Vec<f64> = above.iter().zip(below).map(|(x, y)| x / a - y / b).collect();
        let (variance, freedom) = variance_of_mean(&residuals)?;
        Self::around(a / b, margin(variance, freedom)?)
    }

    fn around(value: f64, log_margin: f64) -> Option<Self> {
        let interval = [-log_margin, log_margin].map(|end| value * end.exp());
        (value > 0.0 && value.is_finite()).then_some(Self { value, interval })
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [value, low, high] = [self.value, self.interval[0], self.interval[1]].map(round);
        f.pad(&format!("{value} ({low} to {high})"))
    }
}

/// So many significant digits, or the whole number.
pub fn significant(value: f64, digits: u8) -> String {
    let decimals = f64::from(digits) - 1.0 - value.abs().log10().floor();
    let is_whole = (value - value.round()).abs() <= 1e-9 * value.abs();
    format!("{value:.*}", if is_whole { 0 } else { decimals.max(0.0) as usize })
}

/// Three significant digits, or the whole number.
pub fn round(value: f64) -> String {
    significant(value, 3)
}

/// Seconds, in the unit that suits them.
pub fn duration(seconds: f64) -> String {
    let (factor, unit) = match seconds {
        0.0 | 0.9995.. => (1.0, "s"),
        0.000_999_5.. => (1e3, "ms"),
        _ => (1e6, "µs"),
    };
    format!("{} {unit}", round(seconds * factor))
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn a_mean_has_the_interval_of_the_t_table() {
        // The deviation of the mean is sqrt(1/2), and t is 2.7764 at four degrees of freedom.
        let Estimate { value, interval } = Estimate::mean(&[8.0, 9.0, 10.0, 11.0, 12.0]).unwrap();
        assert_eq!(value, 10.0);
        assert!((interval[1] - 11.9632).abs() < 1e-3 && (interval[0] - 8.0368).abs() < 1e-3);
        assert_eq!(Estimate::mean(&[1.0]), None);
        assert_eq!(Estimate::ratio(&[2.0, 2.0], &[1.0, 1.0]).unwrap().interval, [2.0, 2.0]);
        assert_eq!(Estimate::ratio(&[1.0, 2.0], &[0.0, 0.0]), None);
    }

    #[test]
    fn intervals_miss_the_truth_once_in_twenty() {
        let (mut rng, mut misses) = (ChaCha8Rng::seed_from_u64(0), [0; 3]);
        for _ in 0..1000 {
            let mut noise = || (0..4).map(|_| rng.random_range(0.2..0.3)).sum::<f64>();
            let [drift, a, b] = [(); 3].map(|()| [(); 6].map(|()| noise()));
            let tripled = a.map(|sample| 3.0 * sample);
            let drifted = |samples: [f64; 6]| -> Vec<f64> {
                samples.iter().zip(drift).map(|(sample, drift)| sample * drift.powi(3)).collect()
            };
            let missed = [
                Estimate::mean(&tripled),
                Estimate::ratio(&tripled, &b),
                Estimate::paired_ratio(&drifted(tripled), &drifted(b)),
            ];
            for (count, estimate) in misses.iter_mut().zip(missed) {
                let [low, high] = estimate.unwrap().interval;
                *count += u32::from(!(low..=high).contains(&3.0));
            }
        }
        assert!(misses.iter().all(|count| (25..=75).contains(count)), "{misses:?}");
    }
}
