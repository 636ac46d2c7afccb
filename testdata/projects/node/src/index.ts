export { lateFee } from "./fees.js";
export { renew, type Loan } from "./loans.js";
