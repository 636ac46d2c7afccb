//! Amounts as people write them.

/// Reads an amount such as `12` or `12.50` as cents.
pub fn parse(text: &str) -> Result<u64, String> {
    let (whole, cents) = text.split_once('.').unwrap_or((text, "00"));
    if whole.is_empty() || cents.len() != 2 {
        return Err(format!("{text} is not an amount"));
    }
    format!("{whole}{cents}")
        .parse()
        .map_err(|_| format!("{text} is not an amount"))
}

/// Writes cents with two decimals.
pub fn display(cents: u64) -> String {
    format!("{}.{:02}", cents / 100, cents % 100)
}

#[cfg(test)]
mod tests {
    use super::{display, parse};

    #[test]
    fn reads_amounts() {
        assert_eq!(parse("12"), Ok(1200));
        assert_eq!(parse("12.50"), Ok(1250));
    }

    #[test]
    fn refuses_other_text() {
        assert!(parse("12.5").is_err());
        assert!(parse("twelve").is_err());
    }

    #[test]
    fn pads_the_cents() {
        assert_eq!(display(705), "7.05");
    }
}
