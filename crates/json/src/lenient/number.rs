//! Whole numbers in any of their spellings, read without a detour through floats.

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Number {
    Whole(i128),
    Fraction,
    Huge,
}

/// The whole number that `text` spells, as in `54` or `54.0`, if it spells one beyond doubt.
pub fn whole_number(text: &str) -> Option<i128> {
    match read(text.trim()) {
        Some(Number::Whole(whole)) if !is_ambiguous(text.trim()) => Some(whole),
        _ => None,
    }
}

/// Outside JSON's own numbers, "1.000" is how much of the world writes a thousand.
pub(super) fn is_ambiguous(text: &str) -> bool {
    text.ends_with(".000")
}

/// Reads `100`, `+100`, `100.0` and `1e2` alike. Gives nothing if `text` is no number.
pub(super) fn read(text: &str) -> Option<Number> {
    if let Ok(whole) = text.parse() {
        return Some(Number::Whole(whole));
    }
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent: i32 = exponent.parse().ok()?;
    let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
    let (before, after) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = [before, after].concat();
    if before.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let significant = digits.trim_end_matches('0');
    if significant.is_empty() {
        return Some(Number::Whole(0));
    }
    let zeros = i128::from(exponent) + before.len() as i128 - significant.len() as i128;
    if zeros < 0 {
        return Some(Number::Fraction);
    }
    let scale = u32::try_from(zeros).ok().and_then(|zeros| 10_i128.checked_pow(zeros));
    Some(match scale.and_then(|scale| significant.parse::<i128>().ok()?.checked_mul(scale)) {
        Some(size) if mantissa.starts_with('-') => Number::Whole(-size),
        Some(size) => Number::Whole(size),
        None => Number::Huge,
    })
}

#[cfg(test)]
mod tests {
    use super::{Number::*, read};

    #[test]
    fn every_spelling_of_a_whole_number_is_read_exactly() {
        for text in ["100", "+100", "100.0", "100.", "1e2", "1.00E+2", "10000e-2", "0100"] {
            assert_eq!(read(text), Some(Whole(100)), "{text}");
        }
        assert_eq!(read("-0.0"), Some(Whole(0)));
        assert_eq!(read("-2.0"), Some(Whole(-2)));
        assert_eq!(read("9007199254740993.0"), Some(Whole(9_007_199_254_740_993)));
    }

    #[test]
    fn nothing_is_rounded() {
        assert_eq!(read("1.5"), Some(Fraction));
        assert_eq!(read("1.00000000000000000000000000000000000000000001"), Some(Fraction));
        assert_eq!(read("1e400"), Some(Huge));
        for text in ["", "-", "1,000", "0x10", "e5", "1e", "NaN"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
