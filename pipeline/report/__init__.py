"""Results to charts and pages."""
