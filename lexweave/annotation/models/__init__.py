from lexweave.annotation.models.judgments import Cause, Judgment, JudgmentQuerySet, Link, Revision, Suggestion, Tagging
from lexweave.annotation.models.projects import Assignment, Project, Scope, Vocabulary
from lexweave.annotation.models.tags import ChangeKind, Move, Tag, TagChange, TagQuerySet

__all__ = [
    "Assignment",
    "Cause",
    "ChangeKind",
    "Judgment",
    "JudgmentQuerySet",
    "Link",
    "Move",
    "Project",
    "Revision",
    "Scope",
    "Suggestion",
    "Tag",
    "TagChange",
    "TagQuerySet",
    "Tagging",
    "Vocabulary",
]
