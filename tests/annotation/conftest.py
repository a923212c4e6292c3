import lxml.html
import pytest

from lexweave.annotation.exporting import export_tags
from lexweave.annotation.models import Tag
from tests.samples import provision


def tag(name):
    return Tag.objects.live().get(name=name)


def screen(response):
    """The context of the tagging screen itself, and not of the panes that it holds ahead."""
    return next(context for context in response.context if "stretch" in context)


class OpenForm:
    """A form as a browser holds it: loaded now, and sent later with what it had then."""

    def __init__(self, person, url, button):
        """`button` is the start of its label."""
        self.person = person
        self.url = url
        self.label = button
        self._read(person.get(url))

    def send(self, **changes):
        """Returns the text of the page that follows. If that has the form again, it is the one now open."""
        response = self.person.post(self.action, {**self.values, **changes}, follow=True)
        if response.status_code == 200 and not response.redirect_chain:
            self._read(response)
        return lxml.html.fromstring(response.text).text_content()

    def _read(self, response):
        page = lxml.html.fromstring(response.text)
        button = next(b for b in page.iterfind(".//main//button") if b.text_content().startswith(self.label))
        form = next(button.iterancestors("form"))
        self.action = button.get("formaction") or form.action or self.url
        self.values = {button.get("name"): button.get("value", "")} if button.get("name") else {}
        for name, value in form.form_values():
            self.values.setdefault(name, []).append(value)


@pytest.fixture
def put(project, annotator):
    def put(id, tags, person=annotator, jurisdiction="north", **body):
        url = f"projects/{project.pk}/judgments/{provision(id, jurisdiction).pk}/"
        return person.api("put", url, {"tags": tags, **body})

    return put


@pytest.fixture
def stored(project):
    """One user's finished tags, by id."""
    return lambda user="ann": {
        row["id"]: row["tags"] for row in export_tags(project) if row["user"] == user and "unread" not in row
    }


@pytest.fixture
def colleague(project, outsider):
    project.members.add(outsider.user)
    return outsider
