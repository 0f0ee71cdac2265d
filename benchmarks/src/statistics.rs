//! Means, and how far a ratio of two can be trusted.

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The ratio, and twice its standard error. The lists are of times taken in pairs.
pub fn ratio_of_means(times: &[f64], base: &[f64]) -> (f64, f64) {
    let ratio = mean(times) / mean(base);
    let squares: Vec<f64> = (times.iter().zip(base))
        .map(|(time, base)| (time - ratio * base).powi(2))
        .collect();
    let error = (mean(&squares) / (squares.len() - 1) as f64).sqrt() / mean(base);
    (ratio, 2.0 * error)
}
