"""What every view passes through: access, idempotency, rate limits, errors and middleware."""
