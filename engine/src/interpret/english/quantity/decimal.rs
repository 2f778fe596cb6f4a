//! Digits to a number.

/// Like `str::parse`, whose tables would add 13 KB to the page's first download. The JSON reader is there already.
pub fn decimal(text: &str) -> Option<f64> {
    let (sign, digits) = text.strip_prefix('-').map_or((1.0, text), |digits| (-1.0, digits));
    // JSON has no "05", ".5" or "5.".
    let trimmed = digits.strip_suffix('.').unwrap_or(digits).trim_start_matches('0');
    let zero = if trimmed.starts_with(|first: char| first.is_ascii_digit()) { "" } else { "0" };
    let value: f64 = serde_json::from_str(&format!("{zero}{trimmed}")).ok()?;
    digits.contains(|letter: char| letter.is_ascii_digit()).then_some(sign * value)
}

#[cfg(test)]
mod tests {
    use super::decimal;

    #[test]
    fn it_reads_what_the_standard_parser_reads() {
        for text in ["", ".", "-", "0", "007", "-.5", "5.", "1e-3", "0.0000000000e0", "1.2400000000e1", "1.2.3", "x"] {
            assert_eq!(decimal(text), text.parse().ok(), "{text}");
        }
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text = format!("{:03}.{:04}", random.u32(..100_000), random.u32(..100_000));
            assert_eq!(decimal(&text), text.parse().ok(), "{text}");
        }
    }
}
