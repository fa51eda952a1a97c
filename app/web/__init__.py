"""Routes, templates and translations. No SQL and no statistics."""
