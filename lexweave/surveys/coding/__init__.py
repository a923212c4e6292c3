"""Independent coding: who codes what, their codings, how far they agree, and reconciling them."""
