"""What higher apps can listen to."""

from django.dispatch import Signal

# Sent inside the import's transaction, with `added`, `amended` and `repealed`: lists of provision primary keys.
# It may also have `respaced`: those whose words are the same, but stand at other offsets.
provisions_changed = Signal()
