from lexweave.retrieval.documents import read_documents
from lexweave.retrieval.indexes import index_of
from lexweave.statutes.models import Jurisdiction


def test_an_index_has_the_provisions_with_text_in_document_order(law):
    north = Jurisdiction.objects.get(key="north")
    index = index_of(north)
    expected = north.provisions.exclude(text="").order_by("position")
    assert [document.text for document in map(read_documents(index.keys).get, index.keys)] == [
        provision.text for provision in expected
    ]
    assert index_of(north) is index
