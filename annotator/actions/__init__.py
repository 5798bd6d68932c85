"""Every write, as plain functions. Callers have checked access; a refusal is `modeling.errors.Refusal`."""
