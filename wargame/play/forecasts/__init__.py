"""What the odds tell a player: forecasts, advice and balance."""
