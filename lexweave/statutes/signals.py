"""What higher apps can listen to."""

from django.dispatch import Signal

# Sent inside the import's transaction, with `added`, `amended` and `repealed`: lists of provision primary keys.
# It may also have `respaced`: those whose words are the same, but stand at other offsets.
# And `jurisdiction`, its primary key: an import or a new date may change the past and none of the latest law.
provisions_changed = Signal()
