const loanDays = 14;
const mostRenewals = 2;

export interface Loan {
  dueInDays: number;
  renewals: number;
}

/** Extends a loan by one more period. */
export function renew(loan: Loan): Loan {
  if (loan.renewals >= mostRenewals) {
    throw new RangeError("the loan has no renewals left");
  }
  return { dueInDays: loan.dueInDays + loanDays, renewals: loan.renewals + 1 };
}
