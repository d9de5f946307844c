use schemars::JsonSchema;
use serde::Serialize;

/// The 97.5th percentile of the normal distribution, for 95% on both sides.
const Z: f64 = 1.959_963_984_540_054;

/// How often something happened, with a 95% confidence interval. Shares run from 0 to 1.
///
/// The interval is Wilson's, which stays sound for few duels and for shares near 0 or 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Rate {
    /// In how many duels.
    pub count: u32,
    /// In what share of them.
    pub share: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Rate {
    pub(super) fn of(count: u32, trials: u32) -> Self {
        let n = f64::from(trials);
        let share = f64::from(count) / n;
        let weight = Z * Z / n;
        let middle = (share + weight / 2.0) / (1.0 + weight);
        let reach = Z * (share * (1.0 - share) / n + weight / (4.0 * n)).sqrt() / (1.0 + weight);
        // Rounding could otherwise put an end a hair outside 0..=1, or on the wrong side of a share of 0 or 1.
        let low = if count == 0 { 0.0 } else { middle - reach };
        let high = if count == trials { 1.0 } else { middle + reach };
        Self { count, share, low, high }
    }
}

#[cfg(test)]
mod tests {
    use super::Rate;

    #[test]
    fn the_interval_is_wilsons() {
        for (count, trials, low, high) in
            [(50, 100, 0.4038, 0.5962), (81, 263, 0.2553, 0.3662), (0, 20, 0.0, 0.1611), (20, 20, 0.8389, 1.0)]
        {
            let rate = Rate::of(count, trials);
            assert!((rate.low - low).abs() < 1e-4 && (rate.high - high).abs() < 1e-4, "{rate:?}");
        }
    }
}
