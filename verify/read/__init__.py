"""Find workflows, and take code, design and result out of what a model or its script wrote."""
