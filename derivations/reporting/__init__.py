"""Shows results and computes none. One module a format, so that a run imports only the format that it writes."""
