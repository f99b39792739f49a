"""The odds of a run of orders, exact or sampled."""
