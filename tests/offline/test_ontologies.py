"""An ontology that imports another is refused before anything is fetched, however its XML is written."""

import pytest

from lpami import InputError
from lpami.derive.ontology.reasoning import read_triples
from tests.offline.watching import recording_proxy

OWL, RDF = "http://www.w3.org/2002/07/owl#", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
FORMS = {
    "RDF/XML, with OWL as the default namespace": f"""<?xml version="1.0"?>
        <rdf:RDF xmlns="{OWL}" xmlns:rdf="{RDF}" xml:base="urn:own">
        <Ontology rdf:about="urn:own"><imports rdf:resource="URL"/></Ontology></rdf:RDF>""",
    "OWL/XML, with a prefix": f"""<?xml version="1.0"?>
        <Ontology xmlns="{OWL}" xmlns:owl="{OWL}" ontologyIRI="urn:own"><owl:Import>URL</owl:Import></Ontology>""",
}


@pytest.mark.parametrize("form", FORMS)
def test_an_import_is_not_fetched(write, form):
    with recording_proxy() as server:
        content = FORMS[form].replace("URL", f"http://127.0.0.1:{server.server_address[1]}/other.owl")
        with pytest.raises(InputError) as refusal:
            read_triples(write(content, "contexts.ttl"))
    assert server.requests == []
    assert "imports another ontology" in str(refusal.value)
