"""What a claim's assumptions and notation say of its letters, worked out before any number is tried."""
