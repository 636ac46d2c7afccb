"""What a late book costs."""

CENTS_PER_DAY = 25
HIGHEST_FEE = 1000


def late_fee(days_late: int) -> int:
    """Give the fee, in cents, for a book that comes back late."""
    if days_late <= 0:
        return 0
    return min(days_late * CENTS_PER_DAY, HIGHEST_FEE)
