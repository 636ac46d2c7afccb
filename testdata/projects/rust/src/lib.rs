//! Splits a bill evenly, to the cent.

pub mod money;

/// Gives each person's share in cents. The first ones pay the odd cents.
///
/// ```
/// assert_eq!(split_bill::split(1000, 3), Ok(vec![334, 333, 333]));
/// ```
pub fn split(cents: u64, people: u64) -> Result<Vec<u64>, String> {
    if people == 0 {
        return Err("at least one person must pay".to_string());
    }
    let (share, odd) = (cents / people, cents % people);
    Ok((0..people).map(|n| share + u64::from(n < odd)).collect())
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn shares_add_up_to_the_bill() {
        assert_eq!(split(101, 2), Ok(vec![51, 50]));
    }

    #[test]
    fn somebody_must_pay() {
        assert!(split(100, 0).is_err());
    }
}
