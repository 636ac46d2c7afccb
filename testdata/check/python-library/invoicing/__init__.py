"""Works out invoices."""
