const centsPerDay = 25;
const highestFee = 1000;

/** The fee, in cents, for a book that comes back late. */
export function lateFee(daysLate: number): number {
  if (daysLate <= 0) {
    return 0;
  }
  return Math.min(daysLate * centsPerDay, highestFee);
}
