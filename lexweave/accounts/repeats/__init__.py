"""A request that is sent twice does nothing twice.

A form is known by its `once` field and an API request by its `Idempotency-Key`. One that succeeds leaves a receipt
with its response, and a repeat gets that response again. One that is refused leaves none, and may be tried anew.
"""
