from typing import Any

from django.template.loader import render_to_string

from lexweave.publishing.site.study import Study

File = tuple[str, bytes]


def rendered(study: Study, path: str, template: str, **context: Any) -> File:
    """Every link is relative, so the folder can be moved or served from anywhere."""
    shared = {"content": study.content, "protocol": study.content.protocol, "root": "../" * path.count("/")}
    html = render_to_string(f"release_site/{template}.html", shared | {"study_day": study.day} | context)
    return path, html.encode()
