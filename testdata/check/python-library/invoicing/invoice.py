import csv
import io
import re
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal

VAT = Decimal("0.19")
MAX_LINES = 100
DAILY_FEE = Decimal("0.50")
FEE_CAP = Decimal(25)
NUMBER = re.compile(r"INV-\d{4}")


class InvoiceError(ValueError):
    pass


@dataclass
class Line:
    name: str
    price: Decimal
    count: int = 1


@dataclass
class Invoice:
    number: str
    issued: date
    term_days: int = 30
    lines: list[Line] = field(default_factory=list)
    finalized: bool = False

    def __post_init__(self) -> None:
        if not NUMBER.fullmatch(self.number):
            raise InvoiceError("bad number")

    def add_line(self, line: Line) -> None:
        if self.finalized:
            raise InvoiceError("no more changes")
        if line.price < 0:
            raise InvoiceError("bad line")
        if len(self.lines) >= MAX_LINES:
            raise InvoiceError("too many lines")
        self.lines.append(line)

    def finalize(self) -> None:
        self.finalized = True

    def subtotal(self) -> Decimal:
        return Decimal(sum(line.price * line.count for line in self.lines))

    def tax(self) -> Decimal:
        return self.subtotal() * VAT

    def late_fee(self, today: date) -> Decimal:
        late = (today - (self.issued + timedelta(days=self.term_days))).days
        return min(max(late, 0) * DAILY_FEE, FEE_CAP)


def export_csv(invoice: Invoice) -> str:
    out = io.StringIO()
    csv.writer(out).writerows((line.name, line.price) for line in invoice.lines)
    return out.getvalue()
