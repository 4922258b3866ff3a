"""Random variables, their laws, and expectations."""
