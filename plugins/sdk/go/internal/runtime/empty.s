// Lets editors, which check this package for their own platform, accept functions with no body.
