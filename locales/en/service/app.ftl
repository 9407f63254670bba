### The errors of the app itself.

app_request_cancelled = The request was cancelled.
