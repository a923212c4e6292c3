"""Which codes of a jurisdiction share one history."""


class Successions:
    """Codes that have used the same id, as when a law gets another name. Their editions are put in one order."""

    def __init__(self) -> None:
        self._first_code_of_id: dict[str, str] = {}
        self._groups: dict[str, frozenset[str]] = {}

    def note(self, code_name: str, key: str) -> None:
        first = self._first_code_of_id.setdefault(key, code_name)
        if first != code_name and first not in self.of(code_name):
            group = self.of(first) | self.of(code_name)
            self._groups |= dict.fromkeys(group, group)

    def of(self, code_name: str) -> frozenset[str]:
        """It is among them."""
        return self._groups.get(code_name, frozenset([code_name]))
