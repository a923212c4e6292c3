"""Label Studio's files: a task for each provision, with an annotation for each judgment."""

from lexweave.formats.label_studio.tasks import is_task, judgments_in
from lexweave.formats.label_studio.writing import Task, labeling_config, task_lines

__all__ = ["Task", "is_task", "judgments_in", "labeling_config", "task_lines"]
